from researchwiki.text.words import content_words, words


def test_spellings_of_one_word_compare_equal():
    assert content_words("The LLMs’ ﬁne-tuned behaviour, optimised") == content_words(
        "LLM fine tuning behavior optimize"
    )


def test_stop_words_and_bare_numbers_are_no_content():
    assert content_words("We use 12 of the agent's tools") == ["use", "agent", "tool"]


def test_text_with_no_spaces_comes_in_pairs():
    assert words("用BERT检索文档") == ["用", "BERT", "检索", "索文", "文档"]
