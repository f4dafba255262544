<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:ftr xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
{% macro text(words) %}<w:r><w:t xml:space="preserve">{{ words | one_line }}</w:t></w:r>{% endmacro %}
{% macro field(name) %}<w:fldSimple w:instr="{{ name }}">{{ text("1") }}</w:fldSimple>{% endmacro %}
{% if document.footer %}
<w:p><w:pPr><w:tabs><w:tab w:val="right" w:pos="9060"/></w:tabs></w:pPr>
{{ text(document.footer) }}<w:r><w:tab/></w:r>{{ text("Page ") }}{{ field("PAGE") }}{{ text(" of ") }}{{ field("NUMPAGES") }}</w:p>
{% else %}
<w:p><w:pPr><w:jc w:val="center"/></w:pPr>{{ field("PAGE") }}</w:p>
{% endif %}
</w:ftr>
