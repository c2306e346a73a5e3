"""What any program needs: errors, files, text and signals. Nothing here knows about racing."""
