def read_guidance(*args):
    return None
