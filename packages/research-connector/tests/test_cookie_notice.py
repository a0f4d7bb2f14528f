from research_connector.read.content import is_placeholder

NOTICE = "Мы используем файлы cookie, чтобы сайт работал лучше. Продолжая, вы соглашаетесь с их обработкой. " * 4
NEWS = "Магазин на Тверской откроется в январе и будет работать без выходных."


def test_a_cookie_notice_alone_is_not_a_pages_content():
    assert is_placeholder(f"{NOTICE}\n\nПринять")
    assert not is_placeholder(f"{NOTICE}\n\n{NEWS}")
    assert not is_placeholder(f"# Политика cookie\n\n{NOTICE}")
