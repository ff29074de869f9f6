"""AUTO: a back-of-the-book index, made by a model that learnt from human indexes."""
