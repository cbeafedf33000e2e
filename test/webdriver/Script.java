import java.net.URI;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** A Selenium program as people write them. It takes the server's address and a page. */
class Script {
  public static void main(String[] args) throws Exception {
    var driver = new RemoteWebDriver(URI.create(args[0]).toURL(), new ChromeOptions());
    try {
      driver.get(args[1]);
      driver.findElement(By.name("name")).sendKeys("Ada");
      driver.findElement(By.tagName("button")).click();
      System.out.println(driver.getTitle());
    } finally {
      driver.quit();
    }
  }
}
