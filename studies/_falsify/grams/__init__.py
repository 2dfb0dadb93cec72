"""The search over Gram matrices, for the ERC of Li's classes."""
