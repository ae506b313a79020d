from transcribing import SENTENCES, copy_transcribed

import praatprosody as pp


def test_the_form_gives_what_python_gives(praat):
    folder = copy_transcribed(praat.folder / "tales", SENTENCES[:2])
    answers = (folder, "", "English", "", "", "", "", "", "", 1)
    assert list(praat.results(praat.command("folder_align", *answers))) == ["Table alignment"]
    result = pp.align(folder, language="en")
    for name in result.outputs:
        assert (praat.folder / "tales_aligned" / name).read_bytes() == result.read(name)
