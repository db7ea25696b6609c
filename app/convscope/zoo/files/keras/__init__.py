"""Keras models, from 2.0 on."""
