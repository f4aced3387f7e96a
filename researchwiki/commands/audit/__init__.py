"""`audit`: does each source say what a draft cites it for?"""
