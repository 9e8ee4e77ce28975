"""What each further view computes, without Qt. The widgets are in `ui/pages`, under the same names."""
