"""What WLGCN is compared with. `gnn.models` puts them all behind one interface."""
