"""The SPLITS! sandbox: how groups themselves talk."""
