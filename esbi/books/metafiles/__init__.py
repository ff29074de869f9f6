"""Windows metafiles, in which Word keeps drawings and older equations, as SVG."""
