#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "app/mcp/Tools.h"

namespace ridgeline::mcp {

inline constexpr std::size_t kLongestMessage = 4 << 20;

/// MCP over JSON-RPC, a message a line. Tools run one at a time on a thread of their own, so that a call can
/// be cancelled.
class Server {
public:
    /// Called with one line at a time, from any thread.
    using Send = std::function<void(const std::string&)>;

    Server(Toolbox tools, Send send);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    /// Answers what was asked first.
    ~Server();

    void receive(std::string_view line);

private:
    struct Request {
        Message id;
        Message parameters;
        bool isStateless = false;  ///< of a revision without the handshake
        std::stop_source stop;
    };

    void dispatch(const std::string& method, Request request);
    void cancel(const Message& id);
    void work();
    void runTool(const Request& request);
    void reply(const Request& request, Json result);
    void refuse(const Message& id, int code, const std::string& message, const Json& data = {});
    void send(Json message);

    Toolbox tools_;
    Send send_;
    std::mutex sending_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Request> calls_;  ///< the first is running
    bool isClosing_ = false;
    std::thread worker_;
};

}  // namespace ridgeline::mcp
