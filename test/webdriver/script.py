"""A Selenium script as people write them. It takes the server's address, a page and a file to upload."""
import sys

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support import expected_conditions as conditions
from selenium.webdriver.support.ui import Select, WebDriverWait

server, page, upload = sys.argv[1:]
with webdriver.Remote(server, options=webdriver.ChromeOptions()) as driver:
    driver.get(page)
    name = driver.find_element(By.NAME, "name")
    name.send_keys("Adx", Keys.BACKSPACE, "a")
    Select(driver.find_element(By.TAG_NAME, "select")).select_by_visible_text("Large")
    driver.find_element(By.ID, "file").send_keys(upload)
    ActionChains(driver).click(driver.find_element(By.XPATH, "//button[.='Book']")).perform()
    result = WebDriverWait(driver, 10).until(conditions.visibility_of_element_located((By.CLASS_NAME, "done")))
    print(result.text, name.get_attribute("value"), len(driver.get_screenshot_as_png()) > 0)
