"""Pretrained models: fetching, converting and running them, with no PyTorch."""
