"""The windows. State and rules live below this layer."""
