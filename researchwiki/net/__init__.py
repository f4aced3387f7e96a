"""HTTP for every service: time-outs, pacing, retries and the offline switch."""
