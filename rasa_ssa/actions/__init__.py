"""Base classes for custom actions. This package imports rasa_sdk, never rasa."""
