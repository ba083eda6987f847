"""The command line. A command's module is named here, not imported, so that it loads only when it runs."""

# By name: the module that defines its COMMAND, and its summary.
COMMANDS = {
    "inspect": ("analysis.commands.inspect", "Show how a file is read."),
    "fit": ("analysis.commands.fit", "Fit one model."),
    "rank": ("analysis.commands.rank", "Rank every subset of the terms."),
    "monitor": ("analysis.commands.monitor", "Follow Cp and AIC along the forward search."),
    "outliers": ("analysis.commands.outliers", "Find the rows that do not follow the model."),
    "recommend": ("analysis.commands.recommend", "Say which model to use, and which rows change that."),
    "validate": ("analysis.commands.validate", "Say how sure that is, and which rows it rests on."),
}
