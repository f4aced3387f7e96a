"""Writers: each turns a Paper into a Draft."""
