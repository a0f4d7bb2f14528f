"""Page reading: a chain of readers gets the text, and a document hands it out in parts."""
