"""musrec: a desktop player and recommender for your own music."""
