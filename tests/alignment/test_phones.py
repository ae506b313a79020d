"""Vowels are told from consonants in each notation."""

import pytest

from praatprosody.speech.phones import find_vowels, in_ipa


@pytest.mark.parametrize(
    ("vowels", "consonants"),
    [
        ("a iː ə ɔ̃ aɪ ˈɛ y ɯ ɚ ɨ˥˩ ᵻ", "p tʃ ŋ j w ɹ ʔ n̩ ɥ ʎ kʰ i̯ ð spn sil"),
        ("@ { V Q O: eI @U 3: Y 2: 9 6 } a~", "p tS N D T S Z ? j r\\ 4 - _ <p:>"),
        ("AA1 AH0 IY2 ER0 OY1 UW1", "V Y W HH NG TH Q SH sp sil spn"),
        ("aa ae ah ax-h iy ux er", "y w hh el en epi q h# pau dcl"),
        ("AH0_B IY1_E", "Y_I V_S"),
        ("а е ё и ы ю я", "б й ж ль ч щ"),
        ("α έ η ω υ", "β θ ψ ρ"),
        ("a à ä ø y e i u o55", "b ç ñ ß j h"),
    ],
)
def test_vowels(vowels, consonants):
    assert find_vowels([*vowels.split(), *consonants.split(), ""]) == set(vowels.split())


def test_the_same_label_is_read_by_the_company_that_it_keeps():
    assert in_ipa(["V", "AH0", "Y"]) == {"V": "v", "AH0": "ə", "Y": "j"}
    assert in_ipa(["V", "@", "Y"]) == {"V": "ʌ", "@": "ə", "Y": "ʏ"}
