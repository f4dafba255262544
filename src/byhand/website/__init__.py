"""The study site: static pages to read, step through and practise on."""
