"""The Keras models. Each is functional and built of stock layers, as TFMOT requires."""
