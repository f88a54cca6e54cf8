"""Calls at half the price, through OpenAI's and Anthropic's batch APIs."""
