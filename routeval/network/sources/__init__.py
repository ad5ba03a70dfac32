"""Where maps come from: files, the cache of imported maps, and downloads."""
