form Draw prosody
    real From_time_(s) 0.0
    real To_time_(s) 0.0 (= all)
    sentence Word_tier_(empty_=_find_it)
    comment Name your own tiers to show them too: phones; tones
    sentence Tiers_to_show
    comment A pitch range such as 75-300 gives all figures one axis.
    sentence Pitch_range
    boolean Waveform_and_spectrogram 0
    comment With two sounds selected, the second one's F0 can go over the first.
    boolean Overlay 0
    optionmenu Melody_coder 1
        option @coders
        option none
    #menu sentence Coder_options_(name=value,_...)
    optionmenu Model 1
        option @prominence_models
endform
include job.praat
@set: "start", string$ (from_time)
@set: "end", string$ (to_time)
@set: "tier", word_tier$
@set: "with_tier", tiers_to_show$
@set: "f0_range", pitch_range$
@set: "spectrogram", string$ (waveform_and_spectrogram)
@set: "overlay", string$ (overlay)
@choice: "coder", melody_coder$
#menu @set: "coder_options", coder_options$
@choice: "model", model$
@onObjects: "draw"
