"""A reader for each place that chats come from: exports, trackers and databases."""
