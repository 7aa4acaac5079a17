"""The systems that the Tsetlin Machine is compared with."""
