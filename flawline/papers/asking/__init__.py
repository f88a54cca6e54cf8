"""The ways of asking a model where a paper is wrong."""
