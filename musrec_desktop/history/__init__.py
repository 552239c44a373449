"""Listens, opinions and ratings, and keeping them with the music when files go missing."""
