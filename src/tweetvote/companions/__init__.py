"""The methods of four related studies, each with a notebook from 09 to 12."""
