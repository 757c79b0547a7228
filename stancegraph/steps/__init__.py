"""One file per verb of `Study`: each joins the files, the graph and the models for its job."""
