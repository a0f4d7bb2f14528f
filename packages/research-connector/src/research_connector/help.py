"""The tools' help texts."""

HELP = {
    "ru": {
        "web_search": "Поиск в интернете. Возвращает ссылки с короткими выдержками; сами страницы читайте через "
        "read_page или read_pages. В answered и failed видно, какие поисковики ответили.",
        "query": "Поисковый запрос",
        "limit": "Сколько ссылок вернуть",
        "language": "Язык страниц: ru, en",
        "freshness": "Только за последний день, неделю, месяц или год",
        "read_page": "Читает страницу, PDF, DOCX, XLSX или CSV и возвращает основной текст в Markdown. Длинный "
        "текст идёт частями: передавайте next_offset в offset.",
        "url": "Адрес; #page=5 — страница PDF",
        "max_chars": "Наибольшая длина части в знаках",
        "offset": "next_offset из прошлого ответа",
        "find": "Только отрывки с этими словами в любой форме",
        "whole": "Весь текст, с меню и комментариями",
        "as_read_page": "Как в read_page",
        "read_pages": "Читает до 20 страниц сразу и возвращает для каждой начало текста или ошибку. "
        "Продолжение запрашивайте через read_page.",
        "urls": "Адреса страниц",
        "chars_each": "Знаков на страницу; по умолчанию 8000 на все",
    },
    "en": {
        "web_search": "Search the web. Returns links with short snippets; read the pages themselves with read_page "
        "or read_pages. `answered` and `failed` show which providers took part.",
        "query": "What to search for",
        "limit": "Most links to return",
        "language": "Language of the pages: ru, en",
        "freshness": "Only from the last day, week, month or year",
        "read_page": "Read a web page, PDF, DOCX, XLSX or CSV and return its main text as Markdown. A long text comes "
        "in parts: while the result has next_offset, pass it as offset.",
        "url": "The address; #page=5 starts a PDF at that page",
        "max_chars": "Most characters in this part",
        "offset": "next_offset of the previous result",
        "find": "Give only the passages with these words, in any form",
        "whole": "All visible text, with menus and comments",
        "as_read_page": "As in read_page",
        "read_pages": "Read up to 20 pages at once. Each gives the start of its text or its own error; go on with "
        "read_page.",
        "urls": "The pages' addresses",
        "chars_each": "Characters for each page; by default 8000 among all",
    },
}
