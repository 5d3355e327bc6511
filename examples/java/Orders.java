import com.zaxxer.hikari.HikariDataSource;
import java.net.URI;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A value per insert, through JDBC and a HikariCP pool. */
public final class Orders {
    private Orders() {}

    /** Stores an order and gives its id. Both statements need the same connection. */
    static long placeOrder(HikariDataSource pool, String item) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement insert = connection.prepareStatement(
                        "INSERT INTO orders (id, item) VALUES (seq_nextval('order_id'), ?)");
                PreparedStatement lastValue = connection.prepareStatement("SELECT seq_currval('order_id')")) {
            insert.setString(1, item);
            insert.executeUpdate();
            try (ResultSet row = lastValue.executeQuery()) {
                row.next();
                return row.getLong(1);
            }
        }
    }

    static HikariDataSource openPool(URI url) {
        String[] account = url.getUserInfo().split(":", 2);
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:mysql://" + url.getRawAuthority().replaceFirst(".*@", "") + url.getPath());
        pool.setUsername(account[0]);
        pool.setPassword(account.length > 1 ? account[1] : "");
        return pool;
    }

    public static void main(String[] arguments) throws SQLException {
        try (HikariDataSource pool = openPool(URI.create(System.getenv("DATABASE_URL")))) {
            try (Connection connection = pool.getConnection();
                    Statement setUp = connection.createStatement()) {
                setUp.execute("CALL seq_create('order_id', '{\"start\": 1000}')");
                setUp.execute("CREATE TABLE orders (id BIGINT PRIMARY KEY, item VARCHAR(100) NOT NULL)");
            }
            for (String item : List.of("anvil", "rope", "skates")) {
                System.out.println(placeOrder(pool, item) + " " + item);
            }
        }
    }
}
