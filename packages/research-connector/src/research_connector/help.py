"""The tools' help texts, in the language of RESEARCH_LANG."""

from mcp_core.catalogues import speaking
from mcp_core.environment.language import Language
from mcp_core.notices import phrase


def help_texts(language: Language) -> dict[str, str]:
    with speaking(language):
        return {
            "web_search": phrase(
                "Search the web. Returns links with short snippets; read the pages themselves with read_page. "
                "`answered` and `failed` show which providers took part."
            ),
            "query": phrase("What to search for"),
            "limit": phrase("Most links to return"),
            "language": phrase("Language of the pages: ru, en"),
            "freshness": phrase("Only from the last day, week, month or year"),
            "read_page": phrase(
                "Read a web page, PDF, DOCX, XLSX or CSV and return its main text as Markdown. A long text comes in"
                " parts: while the result has next_offset, pass it as offset."
            ),
            "url": phrase("The address; #page=5 starts a PDF at that page"),
            "max_chars": phrase("Most characters in this part"),
            "offset": phrase("next_offset of the previous result"),
            "find": phrase("Give only the passages with these words, in any form"),
            "whole": phrase("All visible text, with menus and comments"),
            "as_read_page": phrase("As in read_page"),
            "read_pages": phrase(
                "Read up to 20 pages at once. Each gives the start of its text or its own error; go on with read_page."
            ),
            "urls": phrase("The pages' addresses"),
            "chars_each": phrase("Characters for each page; by default 8000 among all"),
        }
