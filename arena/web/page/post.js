export async function post(url, body) {
  let response;
  try {
    response = await fetch(url, { method: "POST", body, headers: { Accept: "application/json" } });
  } catch {
    throw new Error("The server cannot be reached. Try again.");
  }
  const answer = await response.json().catch(() => ({ error: `The server refused: ${response.statusText}.` }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
