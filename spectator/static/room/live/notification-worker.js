// The service worker through which a phone shows a notification. A tap on one opens its room.

addEventListener("notificationclick", (event) => {
  const { notification } = event;
  notification.close();
  const show = async () => {
    const tabs = await clients.matchAll({ includeUncontrolled: true, type: "window" });
    const tab = tabs.find(({ url }) => url === notification.data);
    await (tab ? tab.focus() : clients.openWindow(notification.data));
  };
  event.waitUntil(show());
});
