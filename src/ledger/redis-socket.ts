import { open } from "node:fs/promises";

export const socket = "redis.sock";

/** The way to the Redis in `folder`, whichever process started it. The URL works until it is closed. */
export async function openSocket(folder: string): Promise<{ url: string; close(): Promise<void> }> {
  // A socket's path may hold about 100 bytes. Through the open folder it is short, wherever the folder is.
  const handle = await open(folder);
  return { url: `/proc/${process.pid}/fd/${handle.fd}/${socket}`, close: () => handle.close() };
}
