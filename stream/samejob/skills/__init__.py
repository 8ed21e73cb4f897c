"""Making vocabularies: mining, importing, counting and embedding terms."""
