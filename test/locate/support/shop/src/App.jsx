import { useState } from 'react';
import { Cart } from './Cart.jsx';

const PRODUCTS = [
  { id: 1, name: 'Sencha', price: 8 },
  { id: 2, name: 'Assam', price: 6 },
];

export function App() {
  const [items, setItems] = useState([]);
  return (
    <main>
      <h1>Tea Shop</h1>
      <p className="banner">Free shipping on orders over 30 euros</p>
      <ul className="products">
        {PRODUCTS.map((product) => (
          <li key={product.id}>
            <button onClick={() => setItems([...items, product])}>Add {product.name}</button>
          </li>
        ))}
      </ul>
      <Cart items={items} />
    </main>
  );
}
