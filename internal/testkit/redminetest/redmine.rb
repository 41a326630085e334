# Serves Redmine on a free loopback port, and prints its address. It runs in Redmine's folder, with the administrator's password as its argument.
require "./config/environment"
require "webrick"

Setting.rest_api_enabled = "1"
Setting.gravatar_enabled = "0"
Setting.notified_events = []
Setting.login_required = "1"
Setting.date_format = "%Y-%m-%d"
Setting.timespan_format = "decimal"
# Short pages let a dozen issues stand for a long list.
Setting.per_page_options = "10,25,50"

admin = User.find_by!(login: "admin")
admin.password = ARGV.fetch(0)
admin.must_change_passwd = false
admin.save!

# A goal's user can change nothing outside the goal's own project.
Role.find_by!(name: "Manager").remove_permission!(:add_project, :add_subprojects, :select_project_publicity)

server = WEBrick::HTTPServer.new(BindAddress: "127.0.0.1", Port: 0, DoNotReverseLookup: true, AccessLog: [], Logger: WEBrick::Log.new($stderr, WEBrick::Log::FATAL))
# Requests take turns, since SQLite refuses a second writer.
turn = Mutex.new
server.mount("/", Rack::Handler::WEBrick, ->(request) { turn.synchronize { Rails.application.call(request) } })
puts "http://127.0.0.1:#{server.config[:Port]}"
$stdout.flush
# The caller holds standard input open, so the server ends with it even if it crashes.
Thread.new do
  $stdin.read
  exit!
end
server.start
