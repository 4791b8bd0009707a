// What both rich-text editors open.
export const article = `
  <h2>Ferry notes</h2>
  <p>The <strong>north</strong> pier is <a href="/piers">open</a>.</p>
  <p>Tickets are sold on board.</p>
  <table>
    <tr><th>Route</th><th>Departs</th></tr>
    <tr><td>Island</td><td>08:15</td></tr>
    <tr><td>Lighthouse</td><td>09:40</td></tr>
  </table>
  <ul><li>Bring a coat</li><li>No bicycles</li></ul>
  <p>Ask the crew.</p>`;
