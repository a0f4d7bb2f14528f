"""Long work that can be taken up again.

A report is a plain function that asks a `Reader` for what it needs, and every answer goes into a journal. After a
restart the function runs again from the top, and the journal answers as far as the work had got.
"""
