from playwright.sync_api import expect


def test_the_sql_tab_offers_each_dialect(visit, server):
    visitor = visit(server.url + "export")
    visitor.sees("In your code")
    visitor.rests()
    visitor.page.get_by_role("tab", name="SQL", exact=True).click()
    code = visitor.page.get_by_role("tabpanel", name="SQL").locator("code")
    expect(code).to_contain_text('AS "flagged"')
    visitor.best_threshold("Dialect", "SQL Server")
    expect(code).to_contain_text("AS [flagged]")
    expect(code).to_be_visible()
