"""Internal: Ohio's runs, advice and studies."""
