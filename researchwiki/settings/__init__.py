"""The files in `config/`, read into frozen values."""
