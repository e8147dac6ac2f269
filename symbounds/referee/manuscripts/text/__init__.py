"""What the text around the displays says. It is never assumed: it can only make a verdict `unknown`."""
