<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name>Job</name>
    <message>
        <source>There is not enough memory for this. Select fewer hosts, devices or steps.</source>
        <translation>内存不足。请少选一些主机、设备或步。</translation>
    </message>
</context>
<context>
    <name>QMenu</name>
    <message>
        <source>Copy Rows</source>
        <translation>复制所选行</translation>
    </message>
    <message>
        <source>Copy Table</source>
        <translation>复制表格</translation>
    </message>
    <message>
        <source>Copy Rows as Markdown</source>
        <translation>将所选行复制为 Markdown</translation>
    </message>
    <message>
        <source>Copy Table as Markdown</source>
        <translation>将表格复制为 Markdown</translation>
    </message>
    <message>
        <source>Export Table as CSV…</source>
        <translation>将表格导出为 CSV…</translation>
    </message>
    <message>
        <source>CSV (*.csv)</source>
        <translation>CSV (*.csv)</translation>
    </message>
    <message>
        <source>Export Table as JSON…</source>
        <translation>将表格导出为 JSON…</translation>
    </message>
    <message>
        <source>JSON (*.json)</source>
        <translation>JSON (*.json)</translation>
    </message>
    <message>
        <source>Copy as Markdown</source>
        <translation>复制为 Markdown</translation>
    </message>
    <message>
        <source>Export as Markdown…</source>
        <translation>导出为 Markdown…</translation>
    </message>
    <message>
        <source>Markdown (*.md)</source>
        <translation>Markdown (*.md)</translation>
    </message>
    <message>
        <source>Export as CSV…</source>
        <translation>导出为 CSV…</translation>
    </message>
    <message>
        <source>Export as JSON…</source>
        <translation>导出为 JSON…</translation>
    </message>
    <message>
        <source>Copy Picture</source>
        <translation>复制图片</translation>
    </message>
    <message>
        <source>Export Picture…</source>
        <translation>导出图片…</translation>
    </message>
</context>
<context>
    <name>QObject</name>
    <message>
        <source>Choose a Run</source>
        <translation>选择运行记录</translation>
    </message>
    <message>
        <source>%1 hosts</source>
        <translation>%1 台主机</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Newest first. If one job&apos;s hosts saved into different folders, select them all to join them.</source>
        <translation>最新的在前。如果同一作业的各主机保存到了不同文件夹，请全部选中以合并。</translation>
    </message>
    <message>
        <source>Commands</source>
        <translation>命令</translation>
    </message>
    <message>
        <source>Type a command</source>
        <translation>输入命令</translation>
    </message>
    <message>
        <source>%1 in view</source>
        <translation>可见范围 %1</translation>
    </message>
    <message>
        <source>Duration</source>
        <translation>时长</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>开始</translation>
    </message>
    <message>
        <source>Scope</source>
        <translation>作用域</translation>
    </message>
    <message>
        <source>Phase</source>
        <translation>阶段</translation>
    </message>
    <message>
        <source>Op</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>Category</source>
        <translation>类别</translation>
    </message>
    <message>
        <source>Source</source>
        <translation>源码</translation>
    </message>
    <message>
        <source>Events</source>
        <translation>事件</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>值</translation>
    </message>
    <message>
        <source>Keys and Mouse</source>
        <translation>按键与鼠标</translation>
    </message>
    <message>
        <source>Timeline</source>
        <translation>时间线</translation>
    </message>
    <message>
        <source>W  S</source>
        <translation>W  S</translation>
    </message>
    <message>
        <source>Zoom in and out at the pointer</source>
        <translation>以指针为中心放大和缩小</translation>
    </message>
    <message>
        <source>A  D</source>
        <translation>A  D</translation>
    </message>
    <message>
        <source>Pan left and right</source>
        <translation>左右平移</translation>
    </message>
    <message>
        <source>Ctrl+wheel,  +  −</source>
        <translation>Ctrl+滚轮，  +  −</translation>
    </message>
    <message>
        <source>Zoom</source>
        <translation>缩放</translation>
    </message>
    <message>
        <source>Wheel</source>
        <translation>滚轮</translation>
    </message>
    <message>
        <source>Scroll the lanes; with Shift, pan</source>
        <translation>滚动轨道；按住 Shift 则平移</translation>
    </message>
    <message>
        <source>Shift+drag</source>
        <translation>Shift+拖动</translation>
    </message>
    <message>
        <source>Pan</source>
        <translation>平移</translation>
    </message>
    <message>
        <source>Click</source>
        <translation>点击</translation>
    </message>
    <message>
        <source>Inspect an event; with Ctrl, several</source>
        <translation>查看事件；按住 Ctrl 可多选</translation>
    </message>
    <message>
        <source>Drag</source>
        <translation>拖动</translation>
    </message>
    <message>
        <source>Select a range for all views</source>
        <translation>为所有视图选择范围</translation>
    </message>
    <message>
        <source>F,  double click</source>
        <translation>F，  双击</translation>
    </message>
    <message>
        <source>Fit the selection</source>
        <translation>缩放到所选内容</translation>
    </message>
    <message>
        <source>M</source>
        <translation>M</translation>
    </message>
    <message>
        <source>Mark the selection and its length</source>
        <translation>标记所选内容及其时长</translation>
    </message>
    <message>
        <source>0</source>
        <translation>0</translation>
    </message>
    <message>
        <source>Show the whole capture</source>
        <translation>显示整个采集数据</translation>
    </message>
    <message>
        <source>←  →   or   ,  .</source>
        <translation>←  →   或   ,  .</translation>
    </message>
    <message>
        <source>Previous and next event</source>
        <translation>上一个和下一个事件</translation>
    </message>
    <message>
        <source>1  2  3  4</source>
        <translation>1  2  3  4</translation>
    </message>
    <message>
        <source>Drag to select, pan, zoom, measure</source>
        <translation>拖动以选择、平移、缩放、测量</translation>
    </message>
    <message>
        <source>L</source>
        <translation>L</translation>
    </message>
    <message>
        <source>Show all launch arrows</source>
        <translation>显示所有下发箭头</translation>
    </message>
    <message>
        <source>[  ]</source>
        <translation>[  ]</translation>
    </message>
    <message>
        <source>Follow the event&apos;s launch arrow</source>
        <translation>沿事件的下发箭头跳转</translation>
    </message>
    <message>
        <source>Ctrl+P</source>
        <translation>Ctrl+P</translation>
    </message>
    <message>
        <source>Find a lane</source>
        <translation>查找轨道</translation>
    </message>
    <message>
        <source>Click a lane&apos;s name</source>
        <translation>点击轨道名称</translation>
    </message>
    <message>
        <source>Fold it; its pin keeps it on top</source>
        <translation>折叠轨道；图钉可把它固定在顶部</translation>
    </message>
    <message>
        <source>Everywhere</source>
        <translation>任何位置</translation>
    </message>
    <message>
        <source>/   or   Ctrl+F</source>
        <translation>/   或   Ctrl+F</translation>
    </message>
    <message>
        <source>Search the whole capture</source>
        <translation>搜索整个采集数据</translation>
    </message>
    <message>
        <source>Enter,  Shift+Enter</source>
        <translation>Enter,  Shift+Enter</translation>
    </message>
    <message>
        <source>Next and previous match</source>
        <translation>下一个和上一个匹配项</translation>
    </message>
    <message>
        <source>Esc</source>
        <translation>Esc</translation>
    </message>
    <message>
        <source>Deselect</source>
        <translation>取消选择</translation>
    </message>
    <message>
        <source>Shift+Esc</source>
        <translation>Shift+Esc</translation>
    </message>
    <message>
        <source>Clear all filters</source>
        <translation>清除所有筛选条件</translation>
    </message>
    <message>
        <source>Ctrl+Z</source>
        <translation>Ctrl+Z</translation>
    </message>
    <message>
        <source>Undo a change of selection</source>
        <translation>撤销对选择的更改</translation>
    </message>
    <message>
        <source>Q</source>
        <translation>Q</translation>
    </message>
    <message>
        <source>Show or hide the inspector</source>
        <translation>显示或隐藏详情面板</translation>
    </message>
    <message>
        <source>Double click a row</source>
        <translation>双击一行</translation>
    </message>
    <message>
        <source>Go to its events or ops</source>
        <translation>转到其事件或算子</translation>
    </message>
    <message>
        <source>Ctrl+C</source>
        <translation>Ctrl+C</translation>
    </message>
    <message>
        <source>Copy the selected rows</source>
        <translation>复制所选行</translation>
    </message>
    <message>
        <source>Ctrl+O</source>
        <translation>Ctrl+O</translation>
    </message>
    <message>
        <source>Open a file; with Shift, a folder</source>
        <translation>打开文件；按住 Shift 则打开文件夹</translation>
    </message>
    <message>
        <source>Ctrl+D</source>
        <translation>Ctrl+D</translation>
    </message>
    <message>
        <source>Compare with a file; with Shift, swap</source>
        <translation>与文件对比；按住 Shift 则交换</translation>
    </message>
    <message>
        <source>Ctrl+Shift+P</source>
        <translation>Ctrl+Shift+P</translation>
    </message>
    <message>
        <source>Find a command</source>
        <translation>查找命令</translation>
    </message>
    <message>
        <source>?</source>
        <translation>?</translation>
    </message>
    <message>
        <source>This list</source>
        <translation>本列表</translation>
    </message>
    <message>
        <source>No match</source>
        <translation>没有匹配项</translation>
    </message>
    <message>
        <source>Shift+↑  Shift+↓</source>
        <translation>Shift+↑  Shift+↓</translation>
    </message>
    <message>
        <source>An event in the lane above or below</source>
        <translation>上一条或下一条轨道中的事件</translation>
    </message>
    <message>
        <source>Tab,  ↑  ↓,  Enter</source>
        <translation>Tab、↑  ↓、Enter</translation>
    </message>
    <message>
        <source>Next control; pick within it; open</source>
        <translation>下一个控件；在其中选择；打开</translation>
    </message>
    <message>
        <source>Right click,  Menu key</source>
        <translation>右键、菜单键</translation>
    </message>
    <message>
        <source>Show in another view, filter or sort</source>
        <translation>在其他视图中显示、筛选或排序</translation>
    </message>
    <message>
        <source>F5,  Ctrl+W</source>
        <translation>F5、Ctrl+W</translation>
    </message>
    <message>
        <source>Reload; close</source>
        <translation>重新加载；关闭</translation>
    </message>
    <message>
        <source>C,  K,  B</source>
        <translation>C,  K,  B</translation>
    </message>
    <message>
        <source>Critical path; compact; add a bookmark</source>
        <translation>关键路径；紧凑模式；添加书签</translation>
    </message>
    <message>
        <source>E</source>
        <translation>E</translation>
    </message>
    <message>
        <source>Show or hide the drawer of events and SQL</source>
        <translation>显示或隐藏事件与 SQL 面板</translation>
    </message>
    <message>
        <source>Ctrl+1 to Ctrl+8;  Ctrl+Tab</source>
        <translation>Ctrl+1 至 Ctrl+8；Ctrl+Tab</translation>
    </message>
    <message>
        <source>Go to a place; to its next tab</source>
        <translation>切换板块；切换到下一个标签页</translation>
    </message>
    <message>
        <source>Alt+←  Alt+→</source>
        <translation>Alt+←  Alt+→</translation>
    </message>
    <message>
        <source>Back and forward</source>
        <translation>后退与前进</translation>
    </message>
    <message>
        <source>Ctrl+E,  Ctrl+L,  Ctrl+S</source>
        <translation>Ctrl+E,  Ctrl+L,  Ctrl+S</translation>
    </message>
    <message>
        <source>Export a report; copy a link; save a session</source>
        <translation>导出报告；复制链接；保存会话</translation>
    </message>
    <message>
        <source>Use of %1 in these %2</source>
        <translation>%1 在这 %2 内的使用情况</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>型号</translation>
    </message>
    <message>
        <source>backward of %1</source>
        <translation>%1 的反向</translation>
    </message>
    <message>
        <source>Choose the Hosts to Download</source>
        <translation>选择要下载的主机</translation>
    </message>
    <message>
        <source>Download</source>
        <translation>下载</translation>
    </message>
    <message>
        <source>This run is large. Ctrl+A selects all hosts. To see them all without keeping their files, use ridgeline-cli summarize.</source>
        <translation>此运行很大。Ctrl+A 选择全部主机。若要查看全部主机而不保留其文件，请使用 ridgeline-cli summarize。</translation>
    </message>
    <message>
        <source>%1 to download; the cache holds %2</source>
        <translation>需下载 %1；缓存容量为 %2</translation>
    </message>
    <message>
        <source>Download?</source>
        <translation>是否下载？</translation>
    </message>
    <message>
        <source>Do not ask again for this place</source>
        <translation>此位置不再询问</translation>
    </message>
    <message>
        <source>This capture is at %1. Ridgeline would connect to it with your credentials.</source>
        <translation>此采集位于 %1。Ridgeline 将使用你的凭据连接它。</translation>
    </message>
</context>
<context>
    <name>RooflineMarks</name>
    <message>
        <source>ridge %1</source>
        <translation>脊点 %1</translation>
    </message>
    <message>
        <source>other categories</source>
        <translation>其他类别</translation>
    </message>
    <message>
        <source>on-chip memory</source>
        <translation>片上存储</translation>
    </message>
    <message>
        <source>Area shows time</source>
        <translation>面积表示耗时</translation>
    </message>
    <message>
        <source>%1 more off the axes</source>
        <translation>另有 %1 个点超出范围</translation>
    </message>
    <message>
        <source>Arrows lead from A to B</source>
        <translation>箭头从 A 指向 B</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>内存</translation>
    </message>
</context>
<context>
    <name>TrackLayout</name>
    <message>
        <source>up to %1</source>
        <translation>最高 %1</translation>
    </message>
</context>
<context>
    <name>model</name>
    <message>
        <source>compute</source>
        <translation>计算</translation>
    </message>
    <message>
        <source>communication</source>
        <translation>通信</translation>
    </message>
    <message>
        <source>data_movement</source>
        <translation>数据搬运</translation>
    </message>
    <message>
        <source>other</source>
        <translation>其他</translation>
    </message>
    <message>
        <source>idle</source>
        <translation>空闲</translation>
    </message>
    <message>
        <source>unrecorded</source>
        <translation>未记录</translation>
    </message>
    <message>
        <source>filtered_out</source>
        <translation>已筛除</translation>
    </message>
    <message>
        <source>memory</source>
        <translation>访存</translation>
    </message>
    <message>
        <source>forward</source>
        <translation>前向</translation>
    </message>
    <message>
        <source>backward</source>
        <translation>反向</translation>
    </message>
    <message>
        <source>remat</source>
        <translation>重计算</translation>
    </message>
    <message>
        <source>inferred</source>
        <translation>推断</translation>
    </message>
    <message>
        <source>marker</source>
        <translation>标记</translation>
    </message>
    <message>
        <source>input</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>launch</source>
        <translation>下发</translation>
    </message>
    <message>
        <source>launched</source>
        <translation>已下发</translation>
    </message>
    <message>
        <source>compilation</source>
        <translation>编译</translation>
    </message>
    <message>
        <source>synchronisation</source>
        <translation>同步</translation>
    </message>
    <message>
        <source>freed</source>
        <translation>已释放</translation>
    </message>
    <message>
        <source>older</source>
        <translation>更早分配</translation>
    </message>
    <message>
        <source>persistent</source>
        <translation>持久</translation>
    </message>
    <message>
        <source>reserved</source>
        <translation>预留</translation>
    </message>
    <message>
        <source>transient</source>
        <translation>短暂</translation>
    </message>
    <message>
        <source>argument</source>
        <translation>参数</translation>
    </message>
    <message>
        <source>output</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>thread_local</source>
        <translation>线程局部</translation>
    </message>
    <message>
        <source>constant</source>
        <translation>常量</translation>
    </message>
    <message>
        <source>temporary</source>
        <translation>临时</translation>
    </message>
    <message>
        <source>capture</source>
        <translation>采集数据</translation>
    </message>
    <message>
        <source>cost_model</source>
        <translation>代价模型</translation>
    </message>
    <message>
        <source>declared</source>
        <translation>声明</translation>
    </message>
    <message>
        <source>user</source>
        <translation>用户</translation>
    </message>
    <message>
        <source>shapes</source>
        <translation>形状</translation>
    </message>
    <message>
        <source>counters</source>
        <translation>计数器</translation>
    </message>
    <message>
        <source>found</source>
        <translation>已发现</translation>
    </message>
    <message>
        <source>clear</source>
        <translation>未发现</translation>
    </message>
    <message>
        <source>high</source>
        <translation>高</translation>
    </message>
    <message>
        <source>medium</source>
        <translation>中</translation>
    </message>
    <message>
        <source>low</source>
        <translation>低</translation>
    </message>
    <message>
        <source>matched</source>
        <translation>已匹配</translation>
    </message>
    <message>
        <source>added</source>
        <translation>新增</translation>
    </message>
    <message>
        <source>removed</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>slower</source>
        <translation>变慢</translation>
    </message>
    <message>
        <source>faster</source>
        <translation>变快</translation>
    </message>
    <message>
        <source>same</source>
        <translation>相同</translation>
    </message>
    <message>
        <source>all</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>layout</source>
        <translation>布局</translation>
    </message>
    <message>
        <source>step</source>
        <translation>步</translation>
    </message>
    <message>
        <source>scope</source>
        <translation>作用域</translation>
    </message>
    <message>
        <source>category</source>
        <translation>类别</translation>
    </message>
    <message>
        <source>module</source>
        <translation>模块</translation>
    </message>
    <message>
        <source>kind</source>
        <translation>种类</translation>
    </message>
    <message>
        <source>iteration</source>
        <translation>迭代</translation>
    </message>
    <message>
        <source>you</source>
        <translation>你提供的值</translation>
    </message>
    <message>
        <source>yes</source>
        <translation>是</translation>
    </message>
    <message>
        <source>name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>shape</source>
        <translation>形状</translation>
    </message>
    <message>
        <source>source</source>
        <translation>源码</translation>
    </message>
    <message>
        <source>content</source>
        <translation>内容</translation>
    </message>
    <message>
        <source>&quot;copy_gb_per_s&quot; must be a list of [bytes, GB/s]</source>
        <translation>“copy_gb_per_s”必须是 [字节数, GB/s] 的列表</translation>
    </message>
    <message>
        <source>&quot;tflops&quot; needs one of bf16, fp16, tf32 and fp32</source>
        <translation>“tflops”需要包含 bf16、fp16、tf32 或 fp32 之一</translation>
    </message>
    <message>
        <source>&quot;{0}&quot; is missing</source>
        <translation>缺少“{0}”</translation>
    </message>
    <message>
        <source>&quot;{0}&quot; is not one of name, flops, bytes and precision</source>
        <translation>“{0}”不是 name、flops、bytes 或 precision</translation>
    </message>
    <message>
        <source>&quot;{0}&quot; is not one of {1}</source>
        <translation>“{0}”不在 {1} 之中</translation>
    </message>
    <message>
        <source>&quot;{0}&quot; must be a number, 0 or more</source>
        <translation>“{0}”必须是不小于 0 的数</translation>
    </message>
    <message>
        <source>(all else)</source>
        <translation>（其余）</translation>
    </message>
    <message>
        <source>(blocks older than the capture)</source>
        <translation>（采集前已分配的内存块）</translation>
    </message>
    <message>
        <source>(filtered out)</source>
        <translation>（已筛除）</translation>
    </message>
    <message>
        <source>(idle)</source>
        <translation>（空闲）</translation>
    </message>
    <message>
        <source>(no source)</source>
        <translation>（无源码）</translation>
    </message>
    <message>
        <source>(none)</source>
        <translation>（无）</translation>
    </message>
    <message>
        <source>(overlap)</source>
        <translation>（重叠）</translation>
    </message>
    <message>
        <source>(own ops)</source>
        <translation>（自身算子）</translation>
    </message>
    <message>
        <source>(set aside for programs&apos; temporaries)</source>
        <translation>（为程序临时数据预留）</translation>
    </message>
    <message>
        <source>(unattributed)</source>
        <translation>（未归属）</translation>
    </message>
    <message>
        <source>(unknown)</source>
        <translation>（未知）</translation>
    </message>
    <message>
        <source>(unrecorded)</source>
        <translation>（未记录）</translation>
    </message>
    <message>
        <source>0 to {0}</source>
        <translation>0 至 {0}</translation>
    </message>
    <message>
        <source>1 device</source>
        <translation>1 个设备</translation>
    </message>
    <message>
        <source>1 run</source>
        <translation>1 次执行</translation>
    </message>
    <message>
        <source>1 step on {0}</source>
        <translation>{0}上的 1 步</translation>
    </message>
    <message>
        <source>A file of collectives alone does not show what holds the step up.</source>
        <translation>只含集合通信的文件无法说明是什么拖慢了每一步。</translation>
    </message>
    <message>
        <source>A late device with more of it has more work or is slower</source>
        <translation>迟到的设备若此项更多，说明它工作更多或速度更慢</translation>
    </message>
    <message>
        <source>A late device with more of it is held up by its host</source>
        <translation>迟到的设备若此项更多，说明它被主机拖慢</translation>
    </message>
    <message>
        <source>A plain copy of that size</source>
        <translation>同等大小的普通拷贝</translation>
    </message>
    <message>
        <source>A rate is above its peak. Check the FLOPs, the bytes and the time, and that the data does not come from a cache.</source>
        <translation>某项速率超过了峰值。请核对 FLOPs、字节数和耗时，并确认数据不是来自缓存。</translation>
    </message>
    <message>
        <source>A rule that lacks a metric is not evaluated</source>
        <translation>缺少所需指标的规则不作评估</translation>
    </message>
    <message>
        <source>A run has {0}{1} and {2} of {3} traffic, according to {4}.</source>
        <translation>每次执行有 {0}{1}，以及 {2} 的 {3} 访存，依据：{4}。</translation>
    </message>
    <message>
        <source>A utilisation is over 100% ({0}). Check the hardware, the FLOPs that you gave and the number of devices in the job.</source>
        <translation>利用率超过了 100%（{0}）。请核对硬件、所填的 FLOPs 和作业的设备数。</translation>
    </message>
    <message>
        <source>Achieved</source>
        <translation>实测</translation>
    </message>
    <message>
        <source>Added to its host&apos;s times, so that collectives end together</source>
        <translation>加到其主机的时间上，使集合通信同时结束</translation>
    </message>
    <message>
        <source>Adds</source>
        <translation>增量</translation>
    </message>
    <message>
        <source>Alive for</source>
        <translation>存活区间</translation>
    </message>
    <message>
        <source>All gains, at most</source>
        <translation>总收益上限</translation>
    </message>
    <message>
        <source>All of them; the longest 200 are listed</source>
        <translation>全部间隙；仅列出最长的 200 个</translation>
    </message>
    <message>
        <source>Allocate long-lived buffers first, donate buffers that a step replaces, and keep shapes the same from step to step.</source>
        <translation>先分配长期存活的缓冲区，捐出（donate）每一步会替换的缓冲区，并保持各步形状不变。</translation>
    </message>
    <message>
        <source>Allocated at</source>
        <translation>分配时刻</translation>
    </message>
    <message>
        <source>Allocated by</source>
        <translation>分配者</translation>
    </message>
    <message>
        <source>Allocator</source>
        <translation>分配器</translation>
    </message>
    <message>
        <source>Already launched</source>
        <translation>已下发</translation>
    </message>
    <message>
        <source>Among those listed, the device or host that causes twice an even share of the waiting, or three quarters, if that is over 0.5% of the window</source>
        <translation>所列设备或主机中，造成的等待达到平均份额两倍或总量四分之三、且超过时间窗口 0.5% 的那一个</translation>
    </message>
    <message>
        <source>An argument&apos;s own name, or else the instruction that makes the buffer</source>
        <translation>参数自身的名称，或生成该缓冲区的指令</translation>
    </message>
    <message>
        <source>Arguments</source>
        <translation>参数</translation>
    </message>
    <message>
        <source>As many as the file holds</source>
        <translation>文件中包含的数量</translation>
    </message>
    <message>
        <source>As the allocator gave it at this peak. It leaves out what is set aside for programs</source>
        <translation>分配器在此峰值时给出的数值，不含为程序预留的部分</translation>
    </message>
    <message>
        <source>At</source>
        <translation>位置</translation>
    </message>
    <message>
        <source>At its peak {0} has {1} of its capacity in use.</source>
        <translation>{0} 在峰值时已用去容量的 {1}。</translation>
    </message>
    <message>
        <source>At least</source>
        <translation>至少</translation>
    </message>
    <message>
        <source>At the peak of {0}, {1} is free but scattered or cached, so a large block may not fit.</source>
        <translation>在 {0} 的峰值处，有 {1} 空闲但分散或被缓存，较大的内存块可能放不下。</translation>
    </message>
    <message>
        <source>At the peak, the share of the free bytes that lies outside the largest free block</source>
        <translation>峰值时，空闲字节中位于最大空闲块之外的比例</translation>
    </message>
    <message>
        <source>At the peak, what PyTorch holds in free blocks</source>
        <translation>峰值时 PyTorch 以空闲块形式持有的内存</translation>
    </message>
    <message>
        <source>At the roof</source>
        <translation>理论最短耗时</translation>
    </message>
    <message>
        <source>At the roof with that spread</source>
        <translation>该分布下的理论最短耗时</translation>
    </message>
    <message>
        <source>Axis</source>
        <translation>轴</translation>
    </message>
    <message>
        <source>B less A. The changes add up to the step&apos;s</source>
        <translation>B 减 A。各项变化之和等于整步的变化</translation>
    </message>
    <message>
        <source>Backward</source>
        <translation>反向</translation>
    </message>
    <message>
        <source>Bandwidth</source>
        <translation>带宽</translation>
    </message>
    <message>
        <source>Bandwidth, all memories</source>
        <translation>带宽（所有存储）</translation>
    </message>
    <message>
        <source>Began last</source>
        <translation>最后开始</translation>
    </message>
    <message>
        <source>Block</source>
        <translation>块</translation>
    </message>
    <message>
        <source>Blocked before the last device of the group had begun</source>
        <translation>在组内最后一个设备开始之前的阻塞时间</translation>
    </message>
    <message>
        <source>Blocked in a collective after that</source>
        <translation>此后在集合通信中的阻塞时间</translation>
    </message>
    <message>
        <source>Blocked in collectives before the last device had begun</source>
        <translation>在最后一个设备开始之前于各集合通信中的阻塞时间</translation>
    </message>
    <message>
        <source>Blocks</source>
        <translation>块数</translation>
    </message>
    <message>
        <source>Blocks in a launch; on an NPU, the cores that it uses</source>
        <translation>一次启动的线程块数；在 NPU 上为所用的核数</translation>
    </message>
    <message>
        <source>Bottleneck</source>
        <translation>瓶颈</translation>
    </message>
    <message>
        <source>Bottleneck of {0}</source>
        <translation>{0} 的瓶颈</translation>
    </message>
    <message>
        <source>Bound</source>
        <translation>受限于</translation>
    </message>
    <message>
        <source>Buffers</source>
        <translation>缓冲区</translation>
    </message>
    <message>
        <source>Bus rate</source>
        <translation>总线速率</translation>
    </message>
    <message>
        <source>Bus rate in A</source>
        <translation>A 的总线速率</translation>
    </message>
    <message>
        <source>Bus rate in B</source>
        <translation>B 的总线速率</translation>
    </message>
    <message>
        <source>By cause</source>
        <translation>按原因</translation>
    </message>
    <message>
        <source>By kind</source>
        <translation>按种类</translation>
    </message>
    <message>
        <source>By name</source>
        <translation>按名称</translation>
    </message>
    <message>
        <source>By phase</source>
        <translation>按阶段</translation>
    </message>
    <message>
        <source>Bytes</source>
        <translation>字节数</translation>
    </message>
    <message>
        <source>Bytes a run</source>
        <translation>每次字节数</translation>
    </message>
    <message>
        <source>Bytes coverage</source>
        <translation>字节数覆盖率</translation>
    </message>
    <message>
        <source>Bytes in A</source>
        <translation>A 的字节数</translation>
    </message>
    <message>
        <source>Bytes in B</source>
        <translation>B 的字节数</translation>
    </message>
    <message>
        <source>Cached on top</source>
        <translation>另有缓存</translation>
    </message>
    <message>
        <source>Call tree</source>
        <translation>调用树</translation>
    </message>
    <message>
        <source>Called by</source>
        <translation>调用者</translation>
    </message>
    <message>
        <source>Capacity</source>
        <translation>容量</translation>
    </message>
    <message>
        <source>Capture the host too, or open the whole run. The usual causes are the input pipeline, and fetching a result every step.</source>
        <translation>请同时采集主机，或打开完整的运行记录。常见原因是输入流水线，以及每一步都取回结果。</translation>
    </message>
    <message>
        <source>Category</source>
        <translation>类别</translation>
    </message>
    <message>
        <source>Cause</source>
        <translation>原因</translation>
    </message>
    <message>
        <source>Chains of three or more memory-bound ops pass their results through device memory. Fused, they could save {0}.</source>
        <translation>三个及以上访存受限的算子连成一串，经设备内存传递结果。融合后可节省 {0}。</translation>
    </message>
    <message>
        <source>Change</source>
        <translation>变化</translation>
    </message>
    <message>
        <source>Change in peak</source>
        <translation>峰值变化</translation>
    </message>
    <message>
        <source>Changes</source>
        <translation>转换内容</translation>
    </message>
    <message>
        <source>Check that the traffic takes the fast links (nvidia-smi topo -m, NCCL_DEBUG=INFO), and test them alone with nccl-tests.</source>
        <translation>确认流量走的是高速链路（nvidia-smi topo -m、NCCL_DEBUG=INFO），并用 nccl-tests 单独测试这些链路。</translation>
    </message>
    <message>
        <source>Choose a tile size whose blocks fill whole waves, or use a persistent kernel.</source>
        <translation>选择能让线程块填满整波次的分块大小，或使用持久化内核。</translation>
    </message>
    <message>
        <source>Clock offset</source>
        <translation>时钟偏移</translation>
    </message>
    <message>
        <source>Clock speed</source>
        <translation>时钟频率</translation>
    </message>
    <message>
        <source>Clocks are moved so that collectives end together with those of {0}: {1}.</source>
        <translation>已调整时钟，使集合通信与 {0} 的同时结束：{1}。</translation>
    </message>
    <message>
        <source>Code</source>
        <translation>代码</translation>
    </message>
    <message>
        <source>Collective</source>
        <translation>集合通信</translation>
    </message>
    <message>
        <source>Collectives</source>
        <translation>集合通信</translation>
    </message>
    <message>
        <source>Collectives left out of {0}, for lack of a start or a duration: {1}.</source>
        <translation>{0} 中因缺少开始时间或时长而略去的集合通信：{1}。</translation>
    </message>
    <message>
        <source>Collectives run far under the links&apos; rate</source>
        <translation>集合通信远低于链路速率</translation>
    </message>
    <message>
        <source>Collectives run with no compute beside them for {0}.</source>
        <translation>集合通信运行而无计算并行的时间为 {0}。</translation>
    </message>
    <message>
        <source>Collectives run with no compute beside them for {0}. Of that, {1} is waiting for the last device, which is not always the same one.</source>
        <translation>集合通信运行而无计算并行的时间为 {0}。其中 {1} 是在等待最后一个设备，而它并不总是同一个。</translation>
    </message>
    <message>
        <source>Collectives run with no compute beside them for {0}. Some of that may be waiting for other devices.</source>
        <translation>集合通信运行而无计算并行的时间为 {0}。其中一部分可能是在等待其他设备。</translation>
    </message>
    <message>
        <source>Collectives seem to wait for other devices</source>
        <translation>集合通信似乎在等待其他设备</translation>
    </message>
    <message>
        <source>Collectives that no compute hides</source>
        <translation>未被计算掩盖的集合通信</translation>
    </message>
    <message>
        <source>Communication</source>
        <translation>通信</translation>
    </message>
    <message>
        <source>Communication is not hidden</source>
        <translation>通信未被掩盖</translation>
    </message>
    <message>
        <source>Compare its ops with a sibling&apos;s in Layers. Look for another layout, sharding or fusion, for communication beside it, or for work that follows the data, such as routing.</source>
        <translation>在“层”视图中把它的算子与同级层比较。留意不同的布局、分片或融合，与之并行的通信，或随数据变化的工作（如路由）。</translation>
    </message>
    <message>
        <source>Compilation</source>
        <translation>编译</translation>
    </message>
    <message>
        <source>Compilation stalls the device</source>
        <translation>编译使设备停顿</translation>
    </message>
    <message>
        <source>Compile these ops together, or write one kernel for the chain.</source>
        <translation>把这些算子一起编译，或为这一串算子写一个内核。</translation>
    </message>
    <message>
        <source>Computation</source>
        <translation>计算图</translation>
    </message>
    <message>
        <source>Compute</source>
        <translation>计算</translation>
    </message>
    <message>
        <source>Compute peak</source>
        <translation>算力峰值</translation>
    </message>
    <message>
        <source>Compute rate</source>
        <translation>计算速率</translation>
    </message>
    <message>
        <source>Compute roof</source>
        <translation>算力上限</translation>
    </message>
    <message>
        <source>Compute that takes {0} has unknown costs or hardware, so no rule can hold it against a roof.</source>
        <translation>耗时 {0} 的计算其工作量或硬件未知，任何规则都无法将它与性能上限比较。</translation>
    </message>
    <message>
        <source>Compute them in bf16 or fp16, or allow tf32, if the model&apos;s accuracy permits.</source>
        <translation>若模型精度允许，改用 bf16 或 fp16 计算，或允许 tf32。</translation>
    </message>
    <message>
        <source>Compute them in bf16, or drop precision=HIGHEST so that tf32 is used, if the model&apos;s accuracy permits.</source>
        <translation>若模型精度允许，改用 bf16 计算，或去掉 precision=HIGHEST 以使用 tf32。</translation>
    </message>
    <message>
        <source>Compute whose FLOPs, bytes or peaks are unknown</source>
        <translation>FLOPs、字节数或峰值未知的计算</translation>
    </message>
    <message>
        <source>Computing activations again for the backward pass takes {0}.</source>
        <translation>为反向传播重新计算激活值耗时 {0}。</translation>
    </message>
    <message>
        <source>Confidence</source>
        <translation>置信度</translation>
    </message>
    <message>
        <source>Constants and thread-local</source>
        <translation>常量与线程局部</translation>
    </message>
    <message>
        <source>Copies, casts and waits for them that no compute hides</source>
        <translation>未被计算掩盖的拷贝、类型转换及对它们的等待</translation>
    </message>
    <message>
        <source>Copies, casts, layout changes and waits, by source line</source>
        <translation>按源码行列出的拷贝、类型转换、布局变换和等待</translation>
    </message>
    <message>
        <source>Core</source>
        <translation>核</translation>
    </message>
    <message>
        <source>Core Type</source>
        <translation>核类型</translation>
    </message>
    <message>
        <source>Costs from</source>
        <translation>工作量来源</translation>
    </message>
    <message>
        <source>Could not read the rest</source>
        <translation>无法读取其余内容</translation>
    </message>
    <message>
        <source>Could save</source>
        <translation>可节省</translation>
    </message>
    <message>
        <source>Count</source>
        <translation>数量</translation>
    </message>
    <message>
        <source>Counted by</source>
        <translation>数据来源</translation>
    </message>
    <message>
        <source>Cube</source>
        <translation>Cube</translation>
    </message>
    <message>
        <source>Custom calls whose work is missing from these figures</source>
        <translation>工作量未计入这些数字的自定义调用</translation>
    </message>
    <message>
        <source>DCN</source>
        <translation>DCN</translation>
    </message>
    <message>
        <source>Data movement</source>
        <translation>数据搬运</translation>
    </message>
    <message>
        <source>Depth</source>
        <translation>深度</translation>
    </message>
    <message>
        <source>Device</source>
        <translation>设备</translation>
    </message>
    <message>
        <source>Device time</source>
        <translation>设备时间</translation>
    </message>
    <message>
        <source>Device work</source>
        <translation>设备任务</translation>
    </message>
    <message>
        <source>DeviceToDevice</source>
        <translation>DeviceToDevice</translation>
    </message>
    <message>
        <source>DeviceToHost</source>
        <translation>DeviceToHost</translation>
    </message>
    <message>
        <source>Devices</source>
        <translation>设备</translation>
    </message>
    <message>
        <source>Devices busy</source>
        <translation>设备忙碌率</translation>
    </message>
    <message>
        <source>Distance</source>
        <translation>距离</translation>
    </message>
    <message>
        <source>Distinct ops that ran in the selection</source>
        <translation>所选范围内执行过的不同算子</translation>
    </message>
    <message>
        <source>DtoH</source>
        <translation>DtoH</translation>
    </message>
    <message>
        <source>Duration</source>
        <translation>时长</translation>
    </message>
    <message>
        <source>Each GPU or NPU kernel&apos;s launch shape, use of the hardware and symptoms</source>
        <translation>每个 GPU 或 NPU 内核的启动形状、硬件使用情况和症状</translation>
    </message>
    <message>
        <source>Each block has only its multiprocessor&apos;s share of the compute peak</source>
        <translation>每个线程块只能用到所在多处理器的那份算力峰值</translation>
    </message>
    <message>
        <source>Each compiled program&apos;s time, FLOPs, bytes and memory</source>
        <translation>每个已编译程序的耗时、FLOPs、字节数和内存</translation>
    </message>
    <message>
        <source>Each device&apos;s time as compute, communication, data movement and idle</source>
        <translation>每个设备的时间：计算、通信、数据搬运和空闲</translation>
    </message>
    <message>
        <source>Each instant goes to one part, so communication is only what compute does not hide</source>
        <translation>每个时刻只归入一个部分，因此通信只含未被计算掩盖的时间</translation>
    </message>
    <message>
        <source>Each step&apos;s length and budget on each device</source>
        <translation>每一步在各设备上的时长和时间构成</translation>
    </message>
    <message>
        <source>Efficiency</source>
        <translation>效率</translation>
    </message>
    <message>
        <source>End</source>
        <translation>结束</translation>
    </message>
    <message>
        <source>Even out the work among blocks, or launch more of them.</source>
        <translation>让各线程块的工作量更均衡，或启动更多线程块。</translation>
    </message>
    <message>
        <source>Evenly spread</source>
        <translation>分布均匀度</translation>
    </message>
    <message>
        <source>Events</source>
        <translation>事件</translation>
    </message>
    <message>
        <source>Events left out of {0}: {1}, at {2}.</source>
        <translation>{0} 中略去的事件：{1} 个，位于 {2}。</translation>
    </message>
    <message>
        <source>Events with a negative duration or an absurd time are left out: {0} in {1}.</source>
        <translation>已略去时长为负或时间异常的事件：{1} 中有 {0} 个。</translation>
    </message>
    <message>
        <source>Every op in the selection is compute.</source>
        <translation>所选范围内的算子全部是计算。</translation>
    </message>
    <message>
        <source>Every op, longest self time first</source>
        <translation>全部算子，按自身耗时从长到短排列</translation>
    </message>
    <message>
        <source>Evidence</source>
        <translation>依据</translation>
    </message>
    <message>
        <source>Exposed</source>
        <translation>未掩盖</translation>
    </message>
    <message>
        <source>Exposed and hidden time, payload and bus rate of each collective</source>
        <translation>每个集合通信的未掩盖与已掩盖时间、数据量和总线速率</translation>
    </message>
    <message>
        <source>Exposed communication</source>
        <translation>未掩盖的通信</translation>
    </message>
    <message>
        <source>Exposed time per whole step and device</source>
        <translation>每个完整步、每个设备的未掩盖时间</translation>
    </message>
    <message>
        <source>FLOP and bandwidth utilisation, clock speed, MFU and tokens per second</source>
        <translation>算力与带宽利用率、时钟频率、MFU 和每秒 token 数</translation>
    </message>
    <message>
        <source>FLOP utilisation</source>
        <translation>算力利用率</translation>
    </message>
    <message>
        <source>FLOP utilisation less the work that is done twice</source>
        <translation>扣除重复计算后的算力利用率</translation>
    </message>
    <message>
        <source>FLOP/B</source>
        <translation>FLOP/B</translation>
    </message>
    <message>
        <source>FLOP/B in A</source>
        <translation>A 的 FLOP/B</translation>
    </message>
    <message>
        <source>FLOP/B, all memories</source>
        <translation>FLOP/B（所有存储）</translation>
    </message>
    <message>
        <source>FLOP/s</source>
        <translation>FLOP/s</translation>
    </message>
    <message>
        <source>FLOP/s in A</source>
        <translation>A 的 FLOP/s</translation>
    </message>
    <message>
        <source>FLOPs</source>
        <translation>FLOPs</translation>
    </message>
    <message>
        <source>FLOPs a run</source>
        <translation>每次 FLOPs</translation>
    </message>
    <message>
        <source>FLOPs and bytes</source>
        <translation>FLOPs 与字节数</translation>
    </message>
    <message>
        <source>FLOPs coverage</source>
        <translation>FLOPs 覆盖率</translation>
    </message>
    <message>
        <source>FLOPs in A</source>
        <translation>A 的 FLOPs</translation>
    </message>
    <message>
        <source>FLOPs in B</source>
        <translation>B 的 FLOPs</translation>
    </message>
    <message>
        <source>FLOPs per byte of that memory: the point&apos;s place on the chart</source>
        <translation>该存储每字节的 FLOPs，即该点在图上的位置</translation>
    </message>
    <message>
        <source>Filtered out</source>
        <translation>已筛除</translation>
    </message>
    <message>
        <source>Finding</source>
        <translation>诊断</translation>
    </message>
    <message>
        <source>Findings</source>
        <translation>诊断</translation>
    </message>
    <message>
        <source>Findings: at most, per step</source>
        <translation>诊断：每步收益上限</translation>
    </message>
    <message>
        <source>First start to last end</source>
        <translation>从最早开始到最晚结束</translation>
    </message>
    <message>
        <source>Fixpipe</source>
        <translation>Fixpipe</translation>
    </message>
    <message>
        <source>Flow</source>
        <translation>关联</translation>
    </message>
    <message>
        <source>For the compute with known costs, the time at the roof over the measured time</source>
        <translation>工作量已知的计算中，理论最短耗时与实测耗时之比</translation>
    </message>
    <message>
        <source>Forward</source>
        <translation>前向</translation>
    </message>
    <message>
        <source>Forward work that is done again during the backward pass</source>
        <translation>在反向传播中重做的前向计算</translation>
    </message>
    <message>
        <source>Fragmentation</source>
        <translation>碎片率</translation>
    </message>
    <message>
        <source>From</source>
        <translation>从</translation>
    </message>
    <message>
        <source>From 0. A backward loop counts down, so that a layer has one number in both passes</source>
        <translation>从 0 开始。反向循环倒着计数，使同一层在两个方向上编号相同</translation>
    </message>
    <message>
        <source>From the chosen instruction; negative towards its operands</source>
        <translation>与所选指令的距离；朝操作数方向为负</translation>
    </message>
    <message>
        <source>From the program&apos;s markers, or inferred from what repeats</source>
        <translation>来自程序的标记，或根据重复模式推断</translation>
    </message>
    <message>
        <source>From the tokens in a step, as you gave them</source>
        <translation>根据你填写的每步 token 数</translation>
    </message>
    <message>
        <source>From when the last device began to its end</source>
        <translation>从最后一个设备开始到通信结束</translation>
    </message>
    <message>
        <source>Function</source>
        <translation>函数</translation>
    </message>
    <message>
        <source>Fused instructions</source>
        <translation>融合的指令</translation>
    </message>
    <message>
        <source>Gap</source>
        <translation>间隙</translation>
    </message>
    <message>
        <source>Gap of {0}</source>
        <translation>{0} 的间隙</translation>
    </message>
    <message>
        <source>Gaps</source>
        <translation>间隙</translation>
    </message>
    <message>
        <source>Give the bytes that the whole kernel moves in device memory, to learn which limit binds.</source>
        <translation>请提供整个内核在设备内存中搬运的字节数，以判断受哪项限制。</translation>
    </message>
    <message>
        <source>Grid</source>
        <translation>网格</translation>
    </message>
    <message>
        <source>Group</source>
        <translation>组</translation>
    </message>
    <message>
        <source>HLO</source>
        <translation>HLO</translation>
    </message>
    <message>
        <source>Hardware</source>
        <translation>硬件</translation>
    </message>
    <message>
        <source>Hardware counters show symptoms</source>
        <translation>硬件计数器显示存在瓶颈</translation>
    </message>
    <message>
        <source>Headline figures, where the time goes, top scopes and top ops</source>
        <translation>关键指标、时间去向、最耗时的作用域和算子</translation>
    </message>
    <message>
        <source>Held for</source>
        <translation>持有时长</translation>
    </message>
    <message>
        <source>Hidden</source>
        <translation>已掩盖</translation>
    </message>
    <message>
        <source>Hidden in A</source>
        <translation>A 的已掩盖</translation>
    </message>
    <message>
        <source>Hidden in B</source>
        <translation>B 的已掩盖</translation>
    </message>
    <message>
        <source>Hidden over hidden and exposed</source>
        <translation>已掩盖时间占已掩盖与未掩盖之和的比例</translation>
    </message>
    <message>
        <source>Hidden over hidden and exposed communication</source>
        <translation>已掩盖通信占全部通信的比例</translation>
    </message>
    <message>
        <source>Host</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Host call</source>
        <translation>主机调用</translation>
    </message>
    <message>
        <source>Host event</source>
        <translation>主机事件</translation>
    </message>
    <message>
        <source>Host threads</source>
        <translation>主机线程</translation>
    </message>
    <message>
        <source>HostToDevice</source>
        <translation>HostToDevice</translation>
    </message>
    <message>
        <source>Hosts</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>How far each op is from the hardware&apos;s limit</source>
        <translation>每个算子距硬件极限有多远</translation>
    </message>
    <message>
        <source>How far the means may differ by chance, at 95%</source>
        <translation>在 95% 置信度下，均值可能因偶然因素相差多少</translation>
    </message>
    <message>
        <source>How many devices take part</source>
        <translation>参与的设备数</translation>
    </message>
    <message>
        <source>How many times the multiprocessors are filled with as many blocks as they hold, or with one where that is unknown</source>
        <translation>线程块按容量填满所有多处理器的次数；容量未知时按每个多处理器一块计</translation>
    </message>
    <message>
        <source>How the result differs from the first operand: type, layout, memory</source>
        <translation>结果与第一个操作数的不同之处：类型、布局、存储</translation>
    </message>
    <message>
        <source>ICI</source>
        <translation>ICI</translation>
    </message>
    <message>
        <source>ICI within a TPU slice, DCN between slices</source>
        <translation>TPU 切片内部为 ICI，切片之间为 DCN</translation>
    </message>
    <message>
        <source>Id</source>
        <translation>编号</translation>
    </message>
    <message>
        <source>Idle</source>
        <translation>空闲</translation>
    </message>
    <message>
        <source>Idle for</source>
        <translation>空闲时长</translation>
    </message>
    <message>
        <source>Idle gap</source>
        <translation>空闲间隙</translation>
    </message>
    <message>
        <source>Idle gaps</source>
        <translation>空闲间隙</translation>
    </message>
    <message>
        <source>If every op with known costs ran at the roof</source>
        <translation>假如工作量已知的算子都达到性能上限</translation>
    </message>
    <message>
        <source>If memory allows, checkpoint fewer layers, or only their norms and activations.</source>
        <translation>若内存允许，减少做检查点的层数，或只对其中的归一化和激活函数做检查点。</translation>
    </message>
    <message>
        <source>If memory allows, keep the costliest results, with a checkpoint policy such as dots_with_no_batch_dims_saveable, or recompute fewer layers.</source>
        <translation>若内存允许，用 dots_with_no_batch_dims_saveable 等检查点策略保留代价最高的结果，或减少重计算的层数。</translation>
    </message>
    <message>
        <source>In collectives that it began last, summed over the devices that waited</source>
        <translation>在它最后开始的集合通信中，各等待设备的时间之和</translation>
    </message>
    <message>
        <source>In device memory</source>
        <translation>在设备内存中</translation>
    </message>
    <message>
        <source>In each computation that it calls, the longest instruction, or else the root</source>
        <translation>它调用的每个计算图中耗时最长的指令，否则为根指令</translation>
    </message>
    <message>
        <source>In noise</source>
        <translation>噪声内</translation>
    </message>
    <message>
        <source>In that memory</source>
        <translation>在该存储中</translation>
    </message>
    <message>
        <source>In the program&apos;s order</source>
        <translation>按程序顺序</translation>
    </message>
    <message>
        <source>In the whole capture</source>
        <translation>整个采集数据中</translation>
    </message>
    <message>
        <source>In use</source>
        <translation>已用</translation>
    </message>
    <message>
        <source>In {1} of {0} steps, counting each device&apos;s, the time is over a fifth above that device&apos;s median, mostly through more {3} time. That adds {2}.</source>
        <translation>按各设备分别计，{0} 步中有 {1} 步比该设备的中位数长五分之一以上，主要多在{3}时间上。这增加了 {2}。</translation>
    </message>
    <message>
        <source>Input</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>Inside</source>
        <translation>内部</translation>
    </message>
    <message>
        <source>Instruction</source>
        <translation>指令</translation>
    </message>
    <message>
        <source>Instructions in it</source>
        <translation>所含指令</translation>
    </message>
    <message>
        <source>Invocations is not a count</source>
        <translation>Invocations 不是计数</translation>
    </message>
    <message>
        <source>It beats the roof, so its FLOPs or bytes are overstated, its data came from a cache, or the peaks are too low. Check those first.</source>
        <translation>它超过了性能上限，说明其 FLOPs 或字节数被高估、数据来自缓存，或峰值设得过低。请先核对这些。</translation>
    </message>
    <message>
        <source>It computes longer than the others: even out the work (batches, sequence lengths, experts, pipeline stages), or check it for throttling.</source>
        <translation>它的计算时间比其他设备长：请均衡工作量（批量、序列长度、专家、流水线阶段），或检查它是否降频。</translation>
    </message>
    <message>
        <source>It has fewer blocks than the device has multiprocessors. Use smaller tiles, or split the reduction among blocks.</source>
        <translation>它的线程块比设备的多处理器还少。请使用更小的分块，或把归约拆分到多个线程块。</translation>
    </message>
    <message>
        <source>It is at the compute limit. Only fewer FLOPs, or a type with a higher peak, help.</source>
        <translation>它已达到算力极限。只有减少 FLOPs 或改用峰值更高的数据类型才有用。</translation>
    </message>
    <message>
        <source>It is at the memory&apos;s limit. Only fewer bytes help: fuse it with its neighbours, or use a narrower type.</source>
        <translation>它已达到访存极限。只有减少字节数才有用：与相邻算子融合，或使用更窄的数据类型。</translation>
    </message>
    <message>
        <source>It is far from both limits, so something that the roofline does not show holds it up: latency, scattered accesses, padding, or work on the vector units. Check its layouts and sizes, and whether loads overlap with compute.</source>
        <translation>它离两项极限都很远，说明拖慢它的因素不在 Roofline 之内：延迟、分散访存、填充，或向量单元上的工作。请检查其布局和尺寸，以及加载是否与计算重叠。</translation>
    </message>
    <message>
        <source>It is idle more than the others, so its host holds it up: check that host&apos;s input, logging and load.</source>
        <translation>它比其他设备更空闲，说明是被主机拖慢：请检查该主机的输入、日志和负载。</translation>
    </message>
    <message>
        <source>It is near the compute limit, so tuning can win little. Fewer FLOPs, or a type with a higher peak, win more.</source>
        <translation>它已接近算力极限，调优收益不大。减少 FLOPs 或改用峰值更高的数据类型收益更大。</translation>
    </message>
    <message>
        <source>It is near the memory&apos;s limit, so tuning can win little. Fewer bytes win more: fuse it with its neighbours, or use a narrower type.</source>
        <translation>它已接近访存极限，调优收益不大。减少字节数收益更大：与相邻算子融合，或使用更窄的数据类型。</translation>
    </message>
    <message>
        <source>It is so short that starting it takes much of its time. Fuse it with its neighbours, or batch its runs.</source>
        <translation>它太短，启动就占去了大部分时间。请与相邻算子融合，或把多次执行合批。</translation>
    </message>
    <message>
        <source>It only moves data. The most is won by not needing it: keep one layout and type, or fuse it into a neighbour.</source>
        <translation>它只搬运数据。收益最大的做法是不再需要它：保持同一布局和类型，或把它融合进相邻算子。</translation>
    </message>
    <message>
        <source>It ran asynchronously and may have finished well before its done, so the rates are lower bounds</source>
        <translation>它是异步执行的，可能远早于 done 就已完成，因此这些速率是下界</translation>
    </message>
    <message>
        <source>Iteration</source>
        <translation>迭代</translation>
    </message>
    <message>
        <source>Iteration {0}</source>
        <translation>第 {0} 次迭代</translation>
    </message>
    <message>
        <source>Its FLOPs or bytes are unknown. Give them, in the inspector or a costs file, to see which limit binds.</source>
        <translation>它的 FLOPs 或字节数未知。请在详情面板或工作量文件中提供，以判断受哪项限制。</translation>
    </message>
    <message>
        <source>Its blocks do not divide evenly among the multiprocessors. Choose a tile size that fills whole waves, or use a persistent kernel.</source>
        <translation>它的线程块不能均分到各多处理器。请选择能填满整波次的分块大小，或使用持久化内核。</translation>
    </message>
    <message>
        <source>Its matrix of {0}. Choose sizes that fill the matrix units.</source>
        <translation>其矩阵 {0}。请选择能填满矩阵单元的尺寸。</translation>
    </message>
    <message>
        <source>Its part of a step&apos;s budget, per device. Ops that overlap share their time</source>
        <translation>它在每个设备一步的时间构成中所占的部分。重叠的算子分摊时间</translation>
    </message>
    <message>
        <source>Its self time, of all op time</source>
        <translation>其自身耗时占全部算子时间的比例</translation>
    </message>
    <message>
        <source>Its time in flight during which the cores worked</source>
        <translation>传输进行期间各核在工作的时间</translation>
    </message>
    <message>
        <source>Its time is not spent on FLOPs and bytes of its own. Look at the ops inside a loop, at Collectives for communication, and at Overhead for copies.</source>
        <translation>它的时间并非花在自身的 FLOPs 和字节上。循环请看其内部算子，通信请看“集合通信”，拷贝请看“额外开销”。</translation>
    </message>
    <message>
        <source>Its time less the time that it would take at the roof</source>
        <translation>实测耗时减去达到性能上限时的耗时</translation>
    </message>
    <message>
        <source>Its total, of all op time</source>
        <translation>其总耗时占全部算子时间的比例</translation>
    </message>
    <message>
        <source>Keep more loads in flight: unroll, load wider, or raise the occupancy.</source>
        <translation>让更多加载同时进行：展开循环、加宽加载，或提高占用率。</translation>
    </message>
    <message>
        <source>Keep the data on the device, or copy it ahead of its use from pinned memory, while other work runs.</source>
        <translation>把数据留在设备上，或在其他任务运行时提前从锁页内存拷入。</translation>
    </message>
    <message>
        <source>Keep the matrix units fed: larger tiles in multiples of their size, and loads that overlap with compute.</source>
        <translation>让矩阵单元持续有数据：使用更大且为其尺寸整数倍的分块，并让加载与计算重叠。</translation>
    </message>
    <message>
        <source>Keep the tensors on the device, or copy them ahead of their use from pinned memory, with non_blocking=True on a stream of their own.</source>
        <translation>把张量留在设备上，或在单独的流上用 non_blocking=True 提前从锁页内存拷入。</translation>
    </message>
    <message>
        <source>Kept others waiting</source>
        <translation>使他方等待</translation>
    </message>
    <message>
        <source>Kernel</source>
        <translation>内核</translation>
    </message>
    <message>
        <source>Kernel time</source>
        <translation>内核时间</translation>
    </message>
    <message>
        <source>Kernel {0}: {1}.</source>
        <translation>内核 {0}：{1}。</translation>
    </message>
    <message>
        <source>Kernels</source>
        <translation>内核</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>键</translation>
    </message>
    <message>
        <source>Kind</source>
        <translation>种类</translation>
    </message>
    <message>
        <source>Known to use tensor cores</source>
        <translation>确知使用张量核</translation>
    </message>
    <message>
        <source>Lane</source>
        <translation>轨道</translation>
    </message>
    <message>
        <source>Large collectives move their data at under half of what the links usually carry, waiting aside. That costs {0}.</source>
        <translation>不计等待，大型集合通信的传输速率不到链路通常水平的一半。代价为 {0}。</translation>
    </message>
    <message>
        <source>Late</source>
        <translation>迟到设备</translation>
    </message>
    <message>
        <source>Launch</source>
        <translation>下发</translation>
    </message>
    <message>
        <source>Launch more blocks: smaller tiles, or a reduction split among blocks.</source>
        <translation>启动更多线程块：使用更小的分块，或把归约拆分到多个线程块。</translation>
    </message>
    <message>
        <source>Launches</source>
        <translation>启动次数</translation>
    </message>
    <message>
        <source>Layout copies and casts</source>
        <translation>布局拷贝与类型转换</translation>
    </message>
    <message>
        <source>Let neighbouring threads load neighbouring addresses, or stage the data through shared memory.</source>
        <translation>让相邻线程加载相邻地址，或经共享内存中转数据。</translation>
    </message>
    <message>
        <source>Let neighbouring threads store to neighbouring addresses.</source>
        <translation>让相邻线程写入相邻地址。</translation>
    </message>
    <message>
        <source>Let the threads of a warp take the same branches.</source>
        <translation>让同一线程束的线程走相同的分支。</translation>
    </message>
    <message>
        <source>Lifetime</source>
        <translation>生命周期</translation>
    </message>
    <message>
        <source>Lifetimes from</source>
        <translation>生命周期来源</translation>
    </message>
    <message>
        <source>Line</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Link</source>
        <translation>链路</translation>
    </message>
    <message>
        <source>Link peak</source>
        <translation>链路峰值</translation>
    </message>
    <message>
        <source>List each scope&apos;s ops under it</source>
        <translation>在每个作用域下列出其算子</translation>
    </message>
    <message>
        <source>List each symptom rule under its kernel, with its verdict and evidence</source>
        <translation>在每个内核下列出各症状规则及其结论和依据</translation>
    </message>
    <message>
        <source>Load the next tile while computing on this one.</source>
        <translation>在计算当前分块时加载下一个分块。</translation>
    </message>
    <message>
        <source>Longest</source>
        <translation>最长</translation>
    </message>
    <message>
        <source>Longest chain</source>
        <translation>最长的一串</translation>
    </message>
    <message>
        <source>Longest op</source>
        <translation>最耗时的算子</translation>
    </message>
    <message>
        <source>Look for double constants and functions, and use their float forms.</source>
        <translation>查找 double 类型的常量和函数，改用其 float 形式。</translation>
    </message>
    <message>
        <source>Loop</source>
        <translation>循环</translation>
    </message>
    <message>
        <source>Loops</source>
        <translation>循环</translation>
    </message>
    <message>
        <source>Loops&apos; own time, and ops that do no work</source>
        <translation>循环自身的时间，以及不做实际工作的算子</translation>
    </message>
    <message>
        <source>Lost to throttling</source>
        <translation>降频损失</translation>
    </message>
    <message>
        <source>MFU</source>
        <translation>MFU</translation>
    </message>
    <message>
        <source>MFU and tokens per second need a whole step, and the selection has none.</source>
        <translation>MFU 和每秒 token 数需要一个完整的步，而所选范围内没有。</translation>
    </message>
    <message>
        <source>MFU and tokens per second take the job&apos;s devices to be those in the capture ({0}). If it has more, give their number.</source>
        <translation>MFU 和每秒 token 数假定作业的设备就是采集数据中的设备（{0} 个）。如果作业有更多设备，请填写其数量。</translation>
    </message>
    <message>
        <source>MTE1</source>
        <translation>MTE1</translation>
    </message>
    <message>
        <source>MTE2</source>
        <translation>MTE2</translation>
    </message>
    <message>
        <source>MTE3</source>
        <translation>MTE3</translation>
    </message>
    <message>
        <source>Make its accesses wide and contiguous, keep more loads in flight, and avoid reading the same data twice. Fusing it with a neighbour saves a pass over memory.</source>
        <translation>让访存又宽又连续，让更多加载同时进行，并避免重复读取同一数据。与相邻算子融合可少遍历一次内存。</translation>
    </message>
    <message>
        <source>Many short gaps call for fewer, larger ops. For a long one, look on the timeline for a wait for another stream, thread or device; the capture may also lack events there.</source>
        <translation>大量短间隙说明需要更少、更大的算子。对于长间隙，请在时间线上查找对其他流、线程或设备的等待；该处也可能缺少事件。</translation>
    </message>
    <message>
        <source>Many tiny kernels</source>
        <translation>微小内核过多</translation>
    </message>
    <message>
        <source>Map the mesh&apos;s axes onto whole rings of the torus (jax.make_mesh does), and put the heaviest traffic on the axis that wraps around.</source>
        <translation>把设备网格的各轴映射到环面的完整环上（jax.make_mesh 会这样做），并把最重的流量放在首尾相连的轴上。</translation>
    </message>
    <message>
        <source>Match</source>
        <translation>匹配方式</translation>
    </message>
    <message>
        <source>Matmul shapes fit the hardware badly</source>
        <translation>矩阵乘的形状与硬件不匹配</translation>
    </message>
    <message>
        <source>Matmuls and convolutions run in fp32 or fp64, off the fast matrix units. Where the hardware has those, half precision could save {0}.</source>
        <translation>矩阵乘和卷积以 fp32 或 fp64 运行，未使用高速矩阵单元。若硬件具备矩阵单元，半精度可节省 {0}。</translation>
    </message>
    <message>
        <source>Matmuls and convolutions run under 40% of the roof. At the roof they would save {0}.</source>
        <translation>矩阵乘和卷积低于性能上限的 40%。达到上限可节省 {0}。</translation>
    </message>
    <message>
        <source>Matmuls and convolutions whose sizes do not fill the matrix units&apos; tiles run under 40% of the roof. At the roof they would save {0}.</source>
        <translation>尺寸填不满矩阵单元分块的矩阵乘和卷积低于性能上限的 40%。达到上限可节省 {0}。</translation>
    </message>
    <message>
        <source>Matmuls run far under the roof</source>
        <translation>矩阵乘远低于性能上限</translation>
    </message>
    <message>
        <source>Matmuls run in a slow type</source>
        <translation>矩阵乘使用了较慢的数据类型</translation>
    </message>
    <message>
        <source>Matrix units, measured</source>
        <translation>矩阵单元（实测）</translation>
    </message>
    <message>
        <source>Max</source>
        <translation>最大</translation>
    </message>
    <message>
        <source>Mean</source>
        <translation>平均</translation>
    </message>
    <message>
        <source>Mean step</source>
        <translation>平均步时</translation>
    </message>
    <message>
        <source>Mean step in A</source>
        <translation>A 的平均步时</translation>
    </message>
    <message>
        <source>Mean step in B</source>
        <translation>B 的平均步时</translation>
    </message>
    <message>
        <source>Means of</source>
        <translation>均值基于</translation>
    </message>
    <message>
        <source>Measured</source>
        <translation>实测</translation>
    </message>
    <message>
        <source>Median</source>
        <translation>中位数</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>Memory busy</source>
        <translation>存储忙碌率</translation>
    </message>
    <message>
        <source>Memory is fragmented</source>
        <translation>内存碎片化</translation>
    </message>
    <message>
        <source>Memory is nearly full</source>
        <translation>内存即将耗尽</translation>
    </message>
    <message>
        <source>Memory peak</source>
        <translation>带宽峰值</translation>
    </message>
    <message>
        <source>Memory-bound chains could be fused</source>
        <translation>成串的访存受限算子可以融合</translation>
    </message>
    <message>
        <source>Memory-bound on 32-bit data</source>
        <translation>32 位数据导致访存受限</translation>
    </message>
    <message>
        <source>Merge siblings</source>
        <translation>合并同级</translation>
    </message>
    <message>
        <source>Min</source>
        <translation>最小</translation>
    </message>
    <message>
        <source>Module</source>
        <translation>模块</translation>
    </message>
    <message>
        <source>Most of that is set aside beyond what these steps need, probably for a larger program that is still loaded. Look for one, such as an initialisation or evaluation, before making room in the step itself.</source>
        <translation>其中大部分是超出这些步所需的预留，很可能属于一个仍处于加载状态的更大程序。在缩减本步的用量之前，请先查找这样的程序，例如初始化或评估。</translation>
    </message>
    <message>
        <source>Most of the step is ops on f32 arrays that memory bandwidth limits. With half the bytes they could save {0}.</source>
        <translation>一步中的大部分时间是受内存带宽限制的 f32 数组算子。字节数减半可节省 {0}。</translation>
    </message>
    <message>
        <source>Move fewer bytes: reuse data in shared memory, fuse, or use a narrower type.</source>
        <translation>减少搬运的字节数：在共享内存中复用数据、做融合，或使用更窄的数据类型。</translation>
    </message>
    <message>
        <source>Move its matmuls onto the tensor cores.</source>
        <translation>把其中的矩阵乘放到张量核上。</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Name in A</source>
        <translation>A 中的名称</translation>
    </message>
    <message>
        <source>Name in B</source>
        <translation>B 中的名称</translation>
    </message>
    <message>
        <source>Name stack</source>
        <translation>名称栈</translation>
    </message>
    <message>
        <source>Names with bytes that are not UTF-8 show � in their place ({0} repaired).</source>
        <translation>名称中不是 UTF-8 的字节显示为 �（已修复 {0} 处）。</translation>
    </message>
    <message>
        <source>Next op</source>
        <translation>下一个算子</translation>
    </message>
    <message>
        <source>No collective in the selection is in flight on two devices at once. Capture all devices, and open all hosts&apos; files together.</source>
        <translation>所选范围内没有同时在两个设备上进行的集合通信。请采集所有设备，并一起打开所有主机的文件。</translation>
    </message>
    <message>
        <source>No device is idle in the selection.</source>
        <translation>所选范围内没有设备空闲。</translation>
    </message>
    <message>
        <source>No gain of its own</source>
        <translation>无单独收益</translation>
    </message>
    <message>
        <source>No op in the capture passes the filter.</source>
        <translation>采集数据中没有算子符合筛选条件。</translation>
    </message>
    <message>
        <source>No op in this capture communicates between devices.</source>
        <translation>此采集数据中没有在设备之间通信的算子。</translation>
    </message>
    <message>
        <source>No op runs</source>
        <translation>没有算子在运行</translation>
    </message>
    <message>
        <source>No ops were recorded on {0}. If the job used an accelerator, check that the profiler&apos;s device library loads, and wait for results (block_until_ready, synchronize) before stopping the profiler.</source>
        <translation>{0} 上没有记录到算子。如果作业使用了加速器，请确认分析器的设备库能够加载，并在停止采集前等待结果（block_until_ready、synchronize）。</translation>
    </message>
    <message>
        <source>No ops were recorded on {0}; the figures leave them out.</source>
        <translation>{0} 上没有记录到算子；各项数字不包含它们。</translation>
    </message>
    <message>
        <source>Noise band</source>
        <translation>噪声范围</translation>
    </message>
    <message>
        <source>None for host threads</source>
        <translation>主机线程没有此项</translation>
    </message>
    <message>
        <source>Not compute</source>
        <translation>非计算</translation>
    </message>
    <message>
        <source>Not evaluated</source>
        <translation>未评估</translation>
    </message>
    <message>
        <source>Nothing to compare</source>
        <translation>没有可对比的内容</translation>
    </message>
    <message>
        <source>Nsight Compute measures each launch by itself, at a fixed clock, so there is no timeline, step or idle time.</source>
        <translation>Nsight Compute 以固定频率单独测量每次启动，因此没有时间线、步或空闲时间。</translation>
    </message>
    <message>
        <source>OP Type</source>
        <translation>算子类型</translation>
    </message>
    <message>
        <source>Occupancy</source>
        <translation>占用率</translation>
    </message>
    <message>
        <source>Of a block</source>
        <translation>每个线程块</translation>
    </message>
    <message>
        <source>Of a thread</source>
        <translation>每个线程</translation>
    </message>
    <message>
        <source>Of all op time</source>
        <translation>占全部算子时间</translation>
    </message>
    <message>
        <source>Of capacity</source>
        <translation>占容量</translation>
    </message>
    <message>
        <source>Of compute peak</source>
        <translation>占算力峰值</translation>
    </message>
    <message>
        <source>Of its inputs</source>
        <translation>指其输入</translation>
    </message>
    <message>
        <source>Of links</source>
        <translation>占链路</translation>
    </message>
    <message>
        <source>Of memory peak</source>
        <translation>占带宽峰值</translation>
    </message>
    <message>
        <source>Of one run on one device, by the cost model. A loop&apos;s body counts once</source>
        <translation>按代价模型计算的单个设备上一次执行的量。循环体只计一次</translation>
    </message>
    <message>
        <source>Of one run. The parts beside it are means too</source>
        <translation>一次执行的值。旁边各部分也是均值</translation>
    </message>
    <message>
        <source>Of one run: an all-gather&apos;s output, or else the input</source>
        <translation>一次执行的量：all-gather 取输出，其余取输入</translation>
    </message>
    <message>
        <source>Of op time</source>
        <translation>占算子时间</translation>
    </message>
    <message>
        <source>Of roof</source>
        <translation>占上限</translation>
    </message>
    <message>
        <source>Of that between slices</source>
        <translation>其中切片之间</translation>
    </message>
    <message>
        <source>Of that copy</source>
        <translation>占该拷贝速率</translation>
    </message>
    <message>
        <source>Of the compute peak if that binds, and else of a plain copy&apos;s rate or the memory&apos;s peak</source>
        <translation>算力受限时相对算力峰值，否则相对普通拷贝的速率或带宽峰值</translation>
    </message>
    <message>
        <source>Of the devices&apos; window for a part; of all op time for a scope or an op</source>
        <translation>各部分相对设备的时间窗口；作用域和算子相对全部算子时间</translation>
    </message>
    <message>
        <source>Of the gap</source>
        <translation>占间隙</translation>
    </message>
    <message>
        <source>Of the nominal one, while ops worked. Under 100% is throttling</source>
        <translation>算子工作期间相对标称频率的比例。低于 100% 即为降频</translation>
    </message>
    <message>
        <source>Of the peak</source>
        <translation>占峰值</translation>
    </message>
    <message>
        <source>Of the program&apos;s order, which is not time</source>
        <translation>占程序顺序的比例，并非时间</translation>
    </message>
    <message>
        <source>Of the result; for PyTorch and Ascend, of the inputs</source>
        <translation>指结果；PyTorch 和 Ascend 指输入</translation>
    </message>
    <message>
        <source>Of the self time of all listed ops</source>
        <translation>占所列全部算子的自身耗时</translation>
    </message>
    <message>
        <source>Of the self time of all ops in the selection</source>
        <translation>占所选范围内全部算子的自身耗时</translation>
    </message>
    <message>
        <source>Of the self time of all ops, compute included</source>
        <translation>占全部算子（含计算）的自身耗时</translation>
    </message>
    <message>
        <source>Of the time of all listed kernels</source>
        <translation>占所列全部内核的时间</translation>
    </message>
    <message>
        <source>Of the total</source>
        <translation>占总量</translation>
    </message>
    <message>
        <source>Of the waiting that the listed devices caused</source>
        <translation>占所列设备造成的等待</translation>
    </message>
    <message>
        <source>On {0}, {1}, a kernel lasts {2} while {3} or more later ones start, so its time is probably wrong. It is counted as recorded: {4}.</source>
        <translation>在 {0} 的 {1} 上，一个内核持续了 {2}，其间有至少 {3} 个后续内核启动，因此它的时间很可能有误。仍按记录值计入：{4}。</translation>
    </message>
    <message>
        <source>One device keeps the others waiting</source>
        <translation>一个设备使其他设备等待</translation>
    </message>
    <message>
        <source>One file is left out. {0}.</source>
        <translation>略去了一个文件。{0}。</translation>
    </message>
    <message>
        <source>One host is left out. {0}.</source>
        <translation>略去了一台主机。{0}。</translation>
    </message>
    <message>
        <source>One layer is slower than its siblings</source>
        <translation>有一层比同级层慢</translation>
    </message>
    <message>
        <source>One op&apos;s rates against the hardware&apos;s limits, with evidence and a direction</source>
        <translation>单个算子的速率与硬件极限的对比，附依据和优化方向</translation>
    </message>
    <message>
        <source>Only {0} was read. Times count from its start, and no device of another host is compared or waited for.</source>
        <translation>只读取了 {0}。时间从它的起点算起，不与其他主机的设备比较，也不计对它们的等待。</translation>
    </message>
    <message>
        <source>Op</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>Op runs</source>
        <translation>算子执行次数</translation>
    </message>
    <message>
        <source>Op time</source>
        <translation>算子时间</translation>
    </message>
    <message>
        <source>Op types</source>
        <translation>算子类型</translation>
    </message>
    <message>
        <source>Opcode</source>
        <translation>操作码</translation>
    </message>
    <message>
        <source>Open each kernel in the Bottleneck view for the metrics behind its symptoms, and for a direction.</source>
        <translation>在“瓶颈”视图中打开各内核，查看症状背后的指标和优化方向。</translation>
    </message>
    <message>
        <source>Operands</source>
        <translation>操作数</translation>
    </message>
    <message>
        <source>Ops</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>Ops other than matmuls run under a quarter of the roof. At the roof they would save {0}.</source>
        <translation>矩阵乘以外的算子低于性能上限的四分之一。达到上限可节省 {0}。</translation>
    </message>
    <message>
        <source>Ops run slower while a collective is in flight than ops of the same work do alone. That costs {0}.</source>
        <translation>集合通信进行期间，算子比同等工作量的算子单独运行时更慢。代价为 {0}。</translation>
    </message>
    <message>
        <source>Ops that do not pass the filter</source>
        <translation>不符合筛选条件的算子</translation>
    </message>
    <message>
        <source>Ops that only copy, transpose, pad or cast take {0}.</source>
        <translation>只做拷贝、转置、填充或类型转换的算子耗时 {0}。</translation>
    </message>
    <message>
        <source>Ops with FLOPs or bytes that you gave: {0}.</source>
        <translation>使用了你提供的 FLOPs 或字节数的算子：{0} 个。</translation>
    </message>
    <message>
        <source>Origin</source>
        <translation>来源</translation>
    </message>
    <message>
        <source>Other</source>
        <translation>其他</translation>
    </message>
    <message>
        <source>Other events in this time, nested time included</source>
        <translation>此时段内的其他事件（含嵌套时间）</translation>
    </message>
    <message>
        <source>Other host work</source>
        <translation>其他主机工作</translation>
    </message>
    <message>
        <source>Other neighbours</source>
        <translation>其他相邻指令</translation>
    </message>
    <message>
        <source>Other ops run far under the roof</source>
        <translation>其他算子远低于性能上限</translation>
    </message>
    <message>
        <source>Outlier</source>
        <translation>离群</translation>
    </message>
    <message>
        <source>Outputs</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>Outputs that reuse a donated argument count here</source>
        <translation>复用被捐出参数的输出计入此项</translation>
    </message>
    <message>
        <source>Over five times the spread, and over 2%, from the median</source>
        <translation>与中位数的差距超过离散度的五倍，且超过 2%</translation>
    </message>
    <message>
        <source>Over its time in flight, or on its SparseCore. That includes waiting for other devices</source>
        <translation>按其传输时间或在 SparseCore 上的时间计，包含等待其他设备的时间</translation>
    </message>
    <message>
        <source>Over layers</source>
        <translation>遍历各层</translation>
    </message>
    <message>
        <source>Overhead</source>
        <translation>额外开销</translation>
    </message>
    <message>
        <source>Overlap</source>
        <translation>重叠率</translation>
    </message>
    <message>
        <source>Overlap slows the compute down</source>
        <translation>重叠拖慢了计算</translation>
    </message>
    <message>
        <source>Overview</source>
        <translation>概览</translation>
    </message>
    <message>
        <source>Own</source>
        <translation>自身</translation>
    </message>
    <message>
        <source>Pad or swizzle the tiles in shared memory.</source>
        <translation>对共享内存中的分块做填充或重排（swizzle）。</translation>
    </message>
    <message>
        <source>Pad the widths and channels to multiples of 16.</source>
        <translation>把宽度和通道数填充到 16 的整数倍。</translation>
    </message>
    <message>
        <source>Padding</source>
        <translation>填充</translation>
    </message>
    <message>
        <source>Part</source>
        <translation>部分</translation>
    </message>
    <message>
        <source>Partial</source>
        <translation>不完整</translation>
    </message>
    <message>
        <source>Path</source>
        <translation>路径</translation>
    </message>
    <message>
        <source>Payload</source>
        <translation>数据量</translation>
    </message>
    <message>
        <source>Payload in A</source>
        <translation>A 的数据量</translation>
    </message>
    <message>
        <source>Payload in B</source>
        <translation>B 的数据量</translation>
    </message>
    <message>
        <source>Peak</source>
        <translation>峰值</translation>
    </message>
    <message>
        <source>Peak CMEM read</source>
        <translation>CMEM 读峰值</translation>
    </message>
    <message>
        <source>Peak CMEM write</source>
        <translation>CMEM 写峰值</translation>
    </message>
    <message>
        <source>Peak VMEM read</source>
        <translation>VMEM 读峰值</translation>
    </message>
    <message>
        <source>Peak VMEM write</source>
        <translation>VMEM 写峰值</translation>
    </message>
    <message>
        <source>Peak compute</source>
        <translation>算力峰值</translation>
    </message>
    <message>
        <source>Peak memory in A</source>
        <translation>A 的内存峰值</translation>
    </message>
    <message>
        <source>Peak memory in B</source>
        <translation>B 的内存峰值</translation>
    </message>
    <message>
        <source>Peak of blocks since the process began</source>
        <translation>进程启动以来内存块的峰值</translation>
    </message>
    <message>
        <source>Per device</source>
        <translation>每个设备</translation>
    </message>
    <message>
        <source>Phase</source>
        <translation>阶段</translation>
    </message>
    <message>
        <source>Position</source>
        <translation>位置</translation>
    </message>
    <message>
        <source>Precision</source>
        <translation>精度</translation>
    </message>
    <message>
        <source>Program</source>
        <translation>程序</translation>
    </message>
    <message>
        <source>Range</source>
        <translation>范围</translation>
    </message>
    <message>
        <source>Raw names</source>
        <translation>原始名称</translation>
    </message>
    <message>
        <source>Read and written in one run</source>
        <translation>一次执行的读写量</translation>
    </message>
    <message>
        <source>Read and written. A start and its done may each claim the whole transfer</source>
        <translation>读写量。start 及其 done 可能各自计入整次传输</translation>
    </message>
    <message>
        <source>Reads and writes both count</source>
        <translation>读和写都计入</translation>
    </message>
    <message>
        <source>Recomputation</source>
        <translation>重计算</translation>
    </message>
    <message>
        <source>Reduce within a block before the atomics.</source>
        <translation>先在线程块内归约，再做原子操作。</translation>
    </message>
    <message>
        <source>Registers</source>
        <translation>寄存器</translation>
    </message>
    <message>
        <source>Remat</source>
        <translation>重计算</translation>
    </message>
    <message>
        <source>Ridge point</source>
        <translation>脊点</translation>
    </message>
    <message>
        <source>Role</source>
        <translation>用途</translation>
    </message>
    <message>
        <source>Roofline</source>
        <translation>Roofline</translation>
    </message>
    <message>
        <source>Rounding</source>
        <translation>取整浪费</translation>
    </message>
    <message>
        <source>Rows above the roof: {0}. Their FLOPs or bytes are overstated, the data came from a cache, or the peaks ({1}) are too low. Choose other hardware, or give the op&apos;s costs.</source>
        <translation>高于性能上限的行：{0} 行。可能是其 FLOPs 或字节数被高估、数据来自缓存，或峰值（{1}）过低。请选择其他硬件，或提供该算子的工作量。</translation>
    </message>
    <message>
        <source>Rows left out of {0}: {1}, at {2}.</source>
        <translation>{0} 中略去的行：{1} 行，位于 {2}。</translation>
    </message>
    <message>
        <source>Rules</source>
        <translation>规则</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>运行记录</translation>
    </message>
    <message>
        <source>Run {0} has no device time in the selection.</source>
        <translation>运行记录 {0} 在所选范围内没有设备时间。</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>执行次数</translation>
    </message>
    <message>
        <source>Runs, shortest, mean and longest time by type of op and of core</source>
        <translation>按算子类型和核类型列出的执行次数及最短、平均、最长耗时</translation>
    </message>
    <message>
        <source>SM busy</source>
        <translation>SM 忙碌率</translation>
    </message>
    <message>
        <source>Scalar</source>
        <translation>Scalar</translation>
    </message>
    <message>
        <source>Scope</source>
        <translation>作用域</translation>
    </message>
    <message>
        <source>Section</source>
        <translation>分节</translation>
    </message>
    <message>
        <source>See in HLO graph which ops they lie between. The usual causes are transposes, reshapes of the last two axes, changes of sharding, and weights stored in another type than they are used in.</source>
        <translation>在“HLO 图”中查看它们位于哪些算子之间。常见原因是转置、改变最后两个轴的形状、改变分片，以及权重的存储类型与使用类型不同。</translation>
    </message>
    <message>
        <source>Seen</source>
        <translation>现象</translation>
    </message>
    <message>
        <source>Select a slow step and compare it with the others. Look for warm-up, evaluation, checkpoints, logging, garbage collection, uneven inputs, or another job on the machine.</source>
        <translation>选中一个慢步并与其他步比较。留意预热、评估、保存检查点、日志、垃圾回收、不均匀的输入，或同一机器上的其他作业。</translation>
    </message>
    <message>
        <source>Selected range</source>
        <translation>所选范围</translation>
    </message>
    <message>
        <source>Selecting an iteration without naming a loop takes it from these loops</source>
        <translation>选择迭代而不指定循环时，取自这些循环</translation>
    </message>
    <message>
        <source>Self</source>
        <translation>自身</translation>
    </message>
    <message>
        <source>Self time</source>
        <translation>自身耗时</translation>
    </message>
    <message>
        <source>Self time and the ops inside it</source>
        <translation>自身耗时加上其内部的算子</translation>
    </message>
    <message>
        <source>Self time per whole step and device</source>
        <translation>每个完整步、每个设备的自身耗时</translation>
    </message>
    <message>
        <source>Set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True, and keep shapes the same from step to step.</source>
        <translation>设置 PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True，并保持各步形状不变。</translation>
    </message>
    <message>
        <source>Set aside on top</source>
        <translation>另有预留</translation>
    </message>
    <message>
        <source>Set where the row is an op</source>
        <translation>该行是算子时才有值</translation>
    </message>
    <message>
        <source>Shape</source>
        <translation>形状</translation>
    </message>
    <message>
        <source>Shape in A</source>
        <translation>A 中的形状</translation>
    </message>
    <message>
        <source>Shape in B</source>
        <translation>B 中的形状</translation>
    </message>
    <message>
        <source>Shapes</source>
        <translation>形状</translation>
    </message>
    <message>
        <source>Shapes, core types and pipe ratios are in kernel_details.csv or op_summary.csv, and none was opened with the timeline. Open their folder.</source>
        <translation>形状、核类型和流水线占比在 kernel_details.csv 或 op_summary.csv 中，而它们未与时间线一起打开。请打开其所在文件夹。</translation>
    </message>
    <message>
        <source>Share</source>
        <translation>占比</translation>
    </message>
    <message>
        <source>Shared memory</source>
        <translation>共享内存</translation>
    </message>
    <message>
        <source>Shortest</source>
        <translation>最短</translation>
    </message>
    <message>
        <source>Show each iteration of a loop over layers as a scope, such as #17</source>
        <translation>把遍历各层的循环的每次迭代显示为一个作用域，如 #17</translation>
    </message>
    <message>
        <source>Show layer_0, layer_1 and so on as one layer_*</source>
        <translation>把 layer_0、layer_1 等合并显示为 layer_*</translation>
    </message>
    <message>
        <source>Show name stacks as the framework wrote them, wrappers included</source>
        <translation>按框架写出的原样显示名称栈，包括各种包装</translation>
    </message>
    <message>
        <source>Show the tree of calls, from the outermost frame in</source>
        <translation>显示调用树，从最外层的栈帧向内</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>Some collectives take over five times as long as others like them do for as many bytes. That costs {0}, and is probably waiting for devices that the capture lacks.</source>
        <translation>有些集合通信的耗时是同等字节数的同类通信的五倍以上。代价为 {0}，很可能是在等待未被采集的设备。</translation>
    </message>
    <message>
        <source>Some ops of {0} are given only as totals. They count in the op and scope tables, but not on the timeline, in a selected range, or in a budget beside timed ops.</source>
        <translation>{0} 的部分算子只有总计值。它们计入算子表和作用域表，但不计入时间线、所选范围，也不与有时间戳的算子一起计入时间构成。</translation>
    </message>
    <message>
        <source>Some steps are much slower</source>
        <translation>有些步明显更慢</translation>
    </message>
    <message>
        <source>Source</source>
        <translation>源码</translation>
    </message>
    <message>
        <source>Source lines</source>
        <translation>源码行</translation>
    </message>
    <message>
        <source>Source stack</source>
        <translation>源码调用栈</translation>
    </message>
    <message>
        <source>Split loops</source>
        <translation>拆分循环</translation>
    </message>
    <message>
        <source>Spread</source>
        <translation>离散度</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>开始</translation>
    </message>
    <message>
        <source>Started after</source>
        <translation>启动延迟</translation>
    </message>
    <message>
        <source>Status</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>步</translation>
    </message>
    <message>
        <source>Step period</source>
        <translation>步周期</translation>
    </message>
    <message>
        <source>Step {0}</source>
        <translation>步 {0}</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>步</translation>
    </message>
    <message>
        <source>Steps are shown whole, although one loop iteration is selected.</source>
        <translation>虽然选中了一次循环迭代，各步仍完整显示。</translation>
    </message>
    <message>
        <source>Straggler</source>
        <translation>慢节点</translation>
    </message>
    <message>
        <source>Symptom &quot;{0}&quot;, with {1} confidence: {2}.</source>
        <translation>症状“{0}”，置信度{1}：{2}。</translation>
    </message>
    <message>
        <source>Symptoms</source>
        <translation>症状</translation>
    </message>
    <message>
        <source>Synchronisation</source>
        <translation>同步</translation>
    </message>
    <message>
        <source>Synchronise less often, and even out the work between barriers.</source>
        <translation>减少同步次数，并均衡各屏障之间的工作量。</translation>
    </message>
    <message>
        <source>Tells apart compiled programs of one name</source>
        <translation>用于区分同名的已编译程序</translation>
    </message>
    <message>
        <source>Temporaries</source>
        <translation>临时数据</translation>
    </message>
    <message>
        <source>Tensor active</source>
        <translation>张量单元活跃率</translation>
    </message>
    <message>
        <source>Tensor cores</source>
        <translation>张量核</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>The FLOPs per HBM byte above which an op can be compute-bound</source>
        <translation>每 HBM 字节的 FLOPs 高于此值时，算子才可能算力受限</translation>
    </message>
    <message>
        <source>The HLO instructions around one op</source>
        <translation>某个算子周围的 HLO 指令</translation>
    </message>
    <message>
        <source>The allocator (default: the device&apos;s with the highest peak)</source>
        <translation>分配器（默认：峰值最高的设备分配器）</translation>
    </message>
    <message>
        <source>The allocator&apos;s limit, or for PyTorch the device&apos;s memory</source>
        <translation>分配器的上限；PyTorch 取设备内存大小</translation>
    </message>
    <message>
        <source>The archive has {0} runs, and this is {1}. Unpack it to choose another.</source>
        <translation>压缩包中有 {0} 个运行记录，当前是 {1}。解压后可选择其他记录。</translation>
    </message>
    <message>
        <source>The blocks add up to {0} more than the allocator counted, so the capture lacks some of its frees.</source>
        <translation>各内存块之和比分配器的统计多出 {0}，说明采集数据缺少部分释放事件。</translation>
    </message>
    <message>
        <source>The blocks alive at the peak of an allocator</source>
        <translation>分配器峰值时存活的内存块</translation>
    </message>
    <message>
        <source>The blocks&apos; bytes add up to more than the memory can deliver, so they share data through a cache. They are left out, and the kernel is held against the compute peak.</source>
        <translation>各线程块的字节数之和超过了内存所能提供的量，说明它们经缓存共享数据。这些字节不予计入，内核只与算力峰值比较。</translation>
    </message>
    <message>
        <source>The budget&apos;s communication</source>
        <translation>时间构成中的通信</translation>
    </message>
    <message>
        <source>The buffers alive at a compiled program&apos;s peak</source>
        <translation>已编译程序在峰值时存活的缓冲区</translation>
    </message>
    <message>
        <source>The buffers of its parameters</source>
        <translation>其参数的缓冲区</translation>
    </message>
    <message>
        <source>The bus rate over what all of a device&apos;s links carry one way. One axis of a torus has a half or a third of them</source>
        <translation>总线速率与设备所有链路单向带宽之比。环面的一个轴只有其中的二分之一或三分之一</translation>
    </message>
    <message>
        <source>The bus rate without the waiting</source>
        <translation>不含等待的总线速率</translation>
    </message>
    <message>
        <source>The capture has no device events. Profile while the program runs on the device, and wait for its results (block_until_ready, synchronize) before stopping the profiler.</source>
        <translation>采集数据中没有设备事件。请在程序于设备上运行时采集，并在停止采集前等待其结果（block_until_ready、synchronize）。</translation>
    </message>
    <message>
        <source>The capture has no readable HLO for {0}, so those ops lack source lines and their categories come from their names. Capture with the profiler option enable_hlo_proto, and open the .xplane.pb file: its JSON copy has none.</source>
        <translation>采集数据中没有 {0} 的可读 HLO，因此这些算子没有源码行，类别也只能由名称推断。请启用采集选项 enable_hlo_proto，并打开 .xplane.pb 文件：它的 JSON 副本不含 HLO。</translation>
    </message>
    <message>
        <source>The capture, the cost model, recorded shapes, counters, what a kernel&apos;s author declared, or you</source>
        <translation>采集数据、代价模型、记录的形状、计数器、内核作者的声明，或你提供的值</translation>
    </message>
    <message>
        <source>The change in FLOPs or in bytes, whichever is larger</source>
        <translation>FLOPs 或字节数的变化，取较大者</translation>
    </message>
    <message>
        <source>The change is no more than the variation from step to step explains</source>
        <translation>该变化未超出各步之间的波动</translation>
    </message>
    <message>
        <source>The collectives take multiprocessors and memory bandwidth from the compute. Give them fewer (NCCL_MAX_NCHANNELS), or overlap them with compute-bound ops.</source>
        <translation>集合通信占用了计算所需的多处理器和内存带宽。请少分给它们一些（NCCL_MAX_NCHANNELS），或让它们与算力受限的算子重叠。</translation>
    </message>
    <message>
        <source>The compiled program</source>
        <translation>已编译的程序</translation>
    </message>
    <message>
        <source>The compiler prefetches these operands, but there is too little compute before them to hide it. Use narrower types or a larger batch, so that each byte serves more work.</source>
        <translation>编译器预取了这些操作数，但之前的计算太少，不足以掩盖预取。请使用更窄的数据类型或更大的批量，让每个字节支撑更多计算。</translation>
    </message>
    <message>
        <source>The compute takes less than its time at the roof. Its costs are overstated, its data came from a cache, or the peaks are too low.</source>
        <translation>计算的耗时少于其理论最短耗时。可能是工作量被高估、数据来自缓存，或峰值过低。</translation>
    </message>
    <message>
        <source>The device had its next work, and was slow to start it or waited for something else</source>
        <translation>设备已收到下一项任务，但启动缓慢或在等待其他事件</translation>
    </message>
    <message>
        <source>The device is idle</source>
        <translation>设备空闲</translation>
    </message>
    <message>
        <source>The device is idle for {0} while the host compiles.</source>
        <translation>主机编译期间，设备空闲 {0}。</translation>
    </message>
    <message>
        <source>The device is idle for {0} while the host reads data or sends it over.</source>
        <translation>主机读取或发送数据期间，设备空闲 {0}。</translation>
    </message>
    <message>
        <source>The device is idle for {0}, mostly while the host does other work, or work that was not traced.</source>
        <translation>设备空闲 {0}，其间主机多在做其他工作或未被跟踪的工作。</translation>
    </message>
    <message>
        <source>The device is idle for {0}, mostly while the host prepares and launches its next op.</source>
        <translation>设备空闲 {0}，其间主机多在准备和下发下一个算子。</translation>
    </message>
    <message>
        <source>The device is idle for {0}, mostly while the host waits for results instead of launching more work.</source>
        <translation>设备空闲 {0}，其间主机多在等待结果，而没有继续下发任务。</translation>
    </message>
    <message>
        <source>The device is idle for {0}, mostly with its next work already launched.</source>
        <translation>设备空闲 {0}，其间下一项任务大多已经下发。</translation>
    </message>
    <message>
        <source>The device is idle for {0}. The capture has no host events that would tell why.</source>
        <translation>设备空闲 {0}。采集数据中没有能说明原因的主机事件。</translation>
    </message>
    <message>
        <source>The device memory that it needs while it runs</source>
        <translation>它运行时所需的设备内存</translation>
    </message>
    <message>
        <source>The device pauses between ops</source>
        <translation>设备在算子之间停顿</translation>
    </message>
    <message>
        <source>The device that was waited for longest, if waiting is over 1% of the time in flight</source>
        <translation>被等待最久的设备（等待超过传输时间的 1% 时）</translation>
    </message>
    <message>
        <source>The device waits for asynchronous copies between its memories for {0}.</source>
        <translation>设备等待其各级存储之间的异步拷贝，耗时 {0}。</translation>
    </message>
    <message>
        <source>The device waits for copies to and from host memory for {0}, with no compute beside them.</source>
        <translation>设备等待与主机内存之间的拷贝且无计算并行，耗时 {0}。</translation>
    </message>
    <message>
        <source>The device waits for host transfers</source>
        <translation>设备在等待主机传输</translation>
    </message>
    <message>
        <source>The device waits for input</source>
        <translation>设备在等待输入</translation>
    </message>
    <message>
        <source>The device waits for its own copies</source>
        <translation>设备在等待自身的拷贝</translation>
    </message>
    <message>
        <source>The device waits for the host</source>
        <translation>设备在等待主机</translation>
    </message>
    <message>
        <source>The device, SparseCore or set of threads that the lane belongs to</source>
        <translation>该轨道所属的设备、SparseCore 或线程组</translation>
    </message>
    <message>
        <source>The devices differ. Each op is held against its own device&apos;s peaks; the peaks shown are the first device&apos;s.</source>
        <translation>各设备型号不同。每个算子与其所在设备的峰值比较；显示的峰值属于第一个设备。</translation>
    </message>
    <message>
        <source>The end of the last event</source>
        <translation>最后一个事件的结束时间</translation>
    </message>
    <message>
        <source>The event that shows the cause best</source>
        <translation>最能说明原因的事件</translation>
    </message>
    <message>
        <source>The host cannot launch fast enough</source>
        <translation>主机下发速度跟不上</translation>
    </message>
    <message>
        <source>The host did none of these, or was not traced</source>
        <translation>主机没有在做上述任何一项，或未被跟踪</translation>
    </message>
    <message>
        <source>The host waits between launches</source>
        <translation>主机在两次下发之间等待</translation>
    </message>
    <message>
        <source>The host was handing work to the device</source>
        <translation>主机正在向设备下发任务</translation>
    </message>
    <message>
        <source>The host was tracing or compiling</source>
        <translation>主机正在追踪或编译</translation>
    </message>
    <message>
        <source>The host was waiting for data, or sending it to the device</source>
        <translation>主机正在等待数据，或向设备发送数据</translation>
    </message>
    <message>
        <source>The host was waiting for results, or fetching them</source>
        <translation>主机正在等待或取回结果</translation>
    </message>
    <message>
        <source>The host&apos;s link is far slower than HBM. Offload less (recompute or shard instead), or start each transfer a layer ahead so that compute hides it.</source>
        <translation>主机链路远慢于 HBM。请减少卸载（改用重计算或分片），或提前一层启动每次传输，让计算掩盖它。</translation>
    </message>
    <message>
        <source>The hosts, devices and lanes in the capture</source>
        <translation>采集数据中的主机、设备和轨道</translation>
    </message>
    <message>
        <source>The innermost line of the source stack</source>
        <translation>源码调用栈中最内层的一行</translation>
    </message>
    <message>
        <source>The job cannot have {0} devices: the capture alone has {1}.</source>
        <translation>作业不可能只有 {0} 个设备：仅采集数据中就有 {1} 个。</translation>
    </message>
    <message>
        <source>The largest program that ran</source>
        <translation>运行过的最大程序</translation>
    </message>
    <message>
        <source>The longest idle gaps, and what the host did in them</source>
        <translation>最长的空闲间隙，以及其间主机在做什么</translation>
    </message>
    <message>
        <source>The longest run</source>
        <translation>最长的一次执行</translation>
    </message>
    <message>
        <source>The mean blocks of a multiprocessor over the most that one gets</source>
        <translation>每个多处理器的平均线程块数与最多者之比</translation>
    </message>
    <message>
        <source>The mean duration of a run</source>
        <translation>一次执行的平均时长</translation>
    </message>
    <message>
        <source>The mean time from one step&apos;s start to the next one&apos;s</source>
        <translation>从一步开始到下一步开始的平均时间</translation>
    </message>
    <message>
        <source>The median distance from the median</source>
        <translation>与中位数之差的中位数</translation>
    </message>
    <message>
        <source>The memory whose traffic needs longest</source>
        <translation>访存耗时最长的存储</translation>
    </message>
    <message>
        <source>The memory: HBM, VMEM, host, or a number (default: HBM)</source>
        <translation>存储：HBM、VMEM、host 或编号（默认：HBM）</translation>
    </message>
    <message>
        <source>The mesh axis by name, or else the distance between the members&apos; places in the mesh</source>
        <translation>设备网格轴的名称，或各成员在网格中的间距</translation>
    </message>
    <message>
        <source>The metrics that the rules found their symptoms in</source>
        <translation>规则从中发现症状的指标</translation>
    </message>
    <message>
        <source>The model&apos;s FLOPs in a step, as you gave them, over what the job&apos;s devices could do in it</source>
        <translation>你填写的每步模型 FLOPs 与作业各设备在一步内的算力之比</translation>
    </message>
    <message>
        <source>The most in use during the selection</source>
        <translation>所选范围内的最大用量</translation>
    </message>
    <message>
        <source>The most that one device holds for this program at once</source>
        <translation>单个设备为此程序同时持有的最大量</translation>
    </message>
    <message>
        <source>The occupancy that was measured</source>
        <translation>实测的占用率</translation>
    </message>
    <message>
        <source>The op ran on devices that differ. This is about those like {0}.</source>
        <translation>该算子运行在不同型号的设备上。这里针对与 {0} 同型号的设备。</translation>
    </message>
    <message>
        <source>The op that spends most time in it</source>
        <translation>在其中耗时最多的算子</translation>
    </message>
    <message>
        <source>The op that the allocator names, or else the host&apos;s calls at that time</source>
        <translation>分配器给出的算子，否则为当时的主机调用</translation>
    </message>
    <message>
        <source>The ops directly in this scope</source>
        <translation>直接位于此作用域的算子</translation>
    </message>
    <message>
        <source>The ops&apos; FLOPs over what the devices could do in the window, idle time included</source>
        <translation>算子的 FLOPs 与设备在时间窗口内（含空闲）的算力之比</translation>
    </message>
    <message>
        <source>The ops&apos; category</source>
        <translation>算子的类别</translation>
    </message>
    <message>
        <source>The part of the peak that layouts add to the elements</source>
        <translation>峰值中由布局在元素之外增加的部分</translation>
    </message>
    <message>
        <source>The peak rates for this op are unknown. Choose the hardware, or give a hardware file, to see which limit binds.</source>
        <translation>此算子的峰值速率未知。请选择硬件或提供硬件文件，以判断受哪项限制。</translation>
    </message>
    <message>
        <source>The peak rates of some devices are unknown, so their compute has no time at the roof. Choose the hardware, or give a hardware file.</source>
        <translation>部分设备的峰值速率未知，因此其计算没有理论最短耗时。请选择硬件或提供硬件文件。</translation>
    </message>
    <message>
        <source>The peak rates of some devices are unknown, so their ops have no roof. Choose the hardware, or give a hardware file.</source>
        <translation>部分设备的峰值速率未知，因此其算子没有性能上限。请选择硬件或提供硬件文件。</translation>
    </message>
    <message>
        <source>The pool for temporaries is this much larger than those at the peak, since they do not pack without gaps</source>
        <translation>临时数据无法无间隙排布，因此其内存池比峰值时的临时数据大这么多</translation>
    </message>
    <message>
        <source>The profiler dropped {0} records on {1}, so some of its work is missing. Capture fewer steps.</source>
        <translation>分析器在 {1} 上丢弃了 {0} 条记录，因此缺少部分任务。请少采集几步。</translation>
    </message>
    <message>
        <source>The profiler lost its events</source>
        <translation>分析器丢失了这段时间的事件</translation>
    </message>
    <message>
        <source>The profiler reported an error: {0}</source>
        <translation>分析器报告了错误：{0}</translation>
    </message>
    <message>
        <source>The profiler warned: {0}</source>
        <translation>分析器发出了警告：{0}</translation>
    </message>
    <message>
        <source>The rules that lack a metric</source>
        <translation>缺少指标的规则</translation>
    </message>
    <message>
        <source>The same for loads from memory</source>
        <translation>同上，针对从内存加载</translation>
    </message>
    <message>
        <source>The same for moves from L1 to L0</source>
        <translation>同上，针对从 L1 到 L0 的搬运</translation>
    </message>
    <message>
        <source>The same for stores to memory</source>
        <translation>同上，针对写入内存</translation>
    </message>
    <message>
        <source>The same for the cube unit&apos;s stores</source>
        <translation>同上，针对 Cube 单元的写出</translation>
    </message>
    <message>
        <source>The same for the scalar unit</source>
        <translation>同上，针对标量单元</translation>
    </message>
    <message>
        <source>The same for the vector unit</source>
        <translation>同上，针对向量单元</translation>
    </message>
    <message>
        <source>The selected devices that recorded ops</source>
        <translation>所选设备中记录到算子的设备</translation>
    </message>
    <message>
        <source>The share of all matrix units&apos; cycles in which they were active, or on an NPU were in use</source>
        <translation>所有矩阵单元处于活跃状态（NPU 上为被使用）的周期占比</translation>
    </message>
    <message>
        <source>The share of its cycles in which the cube unit worked. Units work side by side</source>
        <translation>Cube 单元工作的周期占比。各单元并行工作</translation>
    </message>
    <message>
        <source>The share of the gap that has this cause</source>
        <translation>间隙中由此原因造成的比例</translation>
    </message>
    <message>
        <source>The share of the recorded window in which any op runs, waits for data included</source>
        <translation>已记录的时间窗口中有算子运行的比例，含等待数据的时间</translation>
    </message>
    <message>
        <source>The share of the self time whose FLOPs are known</source>
        <translation>自身耗时中 FLOPs 已知的比例</translation>
    </message>
    <message>
        <source>The share of the time in kernels whose counters or names show that they use the matrix units</source>
        <translation>由计数器或名称可知使用了矩阵单元的内核所占的时间比例</translation>
    </message>
    <message>
        <source>The share of the time that the rates are about</source>
        <translation>这些速率所涵盖的时间比例</translation>
    </message>
    <message>
        <source>The share of these ops&apos; time whose FLOPs or bytes are unknown</source>
        <translation>这些算子的时间中 FLOPs 或字节数未知的比例</translation>
    </message>
    <message>
        <source>The share of working ops&apos; time whose FLOPs are known</source>
        <translation>工作算子的时间中 FLOPs 已知的比例</translation>
    </message>
    <message>
        <source>The share of working ops&apos; time whose bytes are known</source>
        <translation>工作算子的时间中字节数已知的比例</translation>
    </message>
    <message>
        <source>The shortest run</source>
        <translation>最短的一次执行</translation>
    </message>
    <message>
        <source>The start of the first event</source>
        <translation>第一个事件的开始时间</translation>
    </message>
    <message>
        <source>The tasks&apos; start times have lost their last digits, as happens in a spreadsheet, so there is no timeline, idle time or overlap. Open the profiler&apos;s own file.</source>
        <translation>任务的开始时间丢失了末几位数字（常见于电子表格），因此没有时间线、空闲时间或重叠信息。请打开分析器的原始文件。</translation>
    </message>
    <message>
        <source>The throughput of its busiest compute unit, of the peak</source>
        <translation>最忙的计算单元的吞吐量占峰值的比例</translation>
    </message>
    <message>
        <source>The throughput of its busiest memory unit, of the peak</source>
        <translation>最忙的存储单元的吞吐量占峰值的比例</translation>
    </message>
    <message>
        <source>The time at the roof beside the measured time, for each op or scope and the step</source>
        <translation>每个算子或作用域以及整步的理论最短耗时与实测耗时</translation>
    </message>
    <message>
        <source>The time at the roof over the measured time</source>
        <translation>理论最短耗时与实测耗时之比</translation>
    </message>
    <message>
        <source>The time at the roof over the measured time, from its counters</source>
        <translation>理论最短耗时与实测耗时之比，来自其计数器</translation>
    </message>
    <message>
        <source>The transfers take memory bandwidth from the compute. Overlap them with compute-bound ops, or send less.</source>
        <translation>传输占用了计算所需的内存带宽。请让它们与算力受限的算子重叠，或减少发送量。</translation>
    </message>
    <message>
        <source>The two runs have few scopes in common, as when files differ in format or detail, so the same work shows as removed and added. Compare by {0}.</source>
        <translation>两次运行共有的作用域很少（如文件的格式或详细程度不同），因此相同的工作会显示为删除和新增。请按{0}对比。</translation>
    </message>
    <message>
        <source>The warps that a multiprocessor can hold with this launch, of its most</source>
        <translation>此次启动下一个多处理器可容纳的线程束占其上限的比例</translation>
    </message>
    <message>
        <source>The whole selection</source>
        <translation>整个所选范围</translation>
    </message>
    <message>
        <source>These began over a day after the others, so they are drawn from zero and may not belong to one run: {0}.</source>
        <translation>这些主机比其他主机晚一天以上开始，因此从零开始绘制，且可能不属于同一次运行：{0}。</translation>
    </message>
    <message>
        <source>These costs apply to no op: {0}. A pattern fills in unknown costs only; a known one is replaced by the op&apos;s exact name.</source>
        <translation>这些工作量未应用到任何算子：{0}。通配模式只填补未知的工作量；要替换已知的工作量，请使用算子的准确名称。</translation>
    </message>
    <message>
        <source>These costs each apply to ops of different shapes: {0}. Name one op as module/name.</source>
        <translation>这些工作量各自应用到了形状不同的算子：{0}。请用 module/name 指定单个算子。</translation>
    </message>
    <message>
        <source>These devices have no whole step, and are left out: {0}.</source>
        <translation>这些设备没有完整的步，已略去：{0}。</translation>
    </message>
    <message>
        <source>These files are shown as the hosts of one run, but they do not cover the same time. If they are separate runs, open or compare them one by one.</source>
        <translation>这些文件被当作同一次运行的各主机显示，但它们覆盖的时间不同。如果它们是不同的运行，请分别打开或对比。</translation>
    </message>
    <message>
        <source>These files have no start time, or one over a day from the others, so they are drawn from zero and may not belong to one run: {0}.</source>
        <translation>这些文件没有开始时间，或与其他文件相差一天以上，因此从零开始绘制，且可能不属于同一次运行：{0}。</translation>
    </message>
    <message>
        <source>These hosts are placed by their wall clocks alone, so a clock that is ahead looks like a late device: {0}.</source>
        <translation>这些主机只按各自的系统时钟对齐，因此走快的时钟看起来像迟到的设备：{0}。</translation>
    </message>
    <message>
        <source>This event</source>
        <translation>此事件</translation>
    </message>
    <message>
        <source>This file does not say which layer an op belongs to.</source>
        <translation>此文件没有说明算子属于哪一层。</translation>
    </message>
    <message>
        <source>This is an excerpt of a longer capture. Any time between its parts is unrecorded.</source>
        <translation>这是一份较长采集数据的片段。各部分之间的时间未被记录。</translation>
    </message>
    <message>
        <source>This table has only totals by op type, so there is no timeline, idle time or overlap, and op_statistic leaves out collectives and copies. Open its folder, or op_summary.csv or kernel_details.csv.</source>
        <translation>此表只有按算子类型的总计，因此没有时间线、空闲时间或重叠信息，而且 op_statistic 不含集合通信和拷贝。请打开其所在文件夹，或 op_summary.csv、kernel_details.csv。</translation>
    </message>
    <message>
        <source>Those that are alive at the peak</source>
        <translation>峰值时存活的部分</translation>
    </message>
    <message>
        <source>Those that are listed, with spaces between them</source>
        <translation>已列出的那些，以空格分隔</translation>
    </message>
    <message>
        <source>Thread</source>
        <translation>线程</translation>
    </message>
    <message>
        <source>Threads in a block</source>
        <translation>每个线程块的线程数</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>Time by model layer, split into forward, backward and remat</source>
        <translation>按模型的层列出的时间，分为前向、反向和重计算</translation>
    </message>
    <message>
        <source>Time by source line and call stack</source>
        <translation>按源码行和调用栈列出的时间</translation>
    </message>
    <message>
        <source>Time of a run</source>
        <translation>单次耗时</translation>
    </message>
    <message>
        <source>Time per loop iteration and device: the layers of a scanned model</source>
        <translation>每次循环迭代在各设备上的时间：即 scan 模型的各层</translation>
    </message>
    <message>
        <source>Time without costs</source>
        <translation>工作量未知的时间</translation>
    </message>
    <message>
        <source>To</source>
        <translation>到</translation>
    </message>
    <message>
        <source>To fit in memory, these were not read, and no figure covers them: {0}.</source>
        <translation>为了放入内存，未读取以下部分，各项数字均不包含它们：{0}。</translation>
    </message>
    <message>
        <source>Tokens/s per chip</source>
        <translation>每芯片 token/s</translation>
    </message>
    <message>
        <source>Top categories</source>
        <translation>最耗时的类别</translation>
    </message>
    <message>
        <source>Top ops</source>
        <translation>最耗时的算子</translation>
    </message>
    <message>
        <source>Top scopes</source>
        <translation>最耗时的作用域</translation>
    </message>
    <message>
        <source>Total</source>
        <translation>总计</translation>
    </message>
    <message>
        <source>Total time</source>
        <translation>总耗时</translation>
    </message>
    <message>
        <source>TransData converts to and from the cube units&apos; own layouts. Keep ops of one layout together, or set torch.npu.config.allow_internal_format = False, and keep tensors in one type.</source>
        <translation>TransData 负责与 Cube 单元专用布局之间的转换。请把同一布局的算子放在一起，或设置 torch.npu.config.allow_internal_format = False，并让张量保持同一类型。</translation>
    </message>
    <message>
        <source>Transcendentals</source>
        <translation>超越函数</translation>
    </message>
    <message>
        <source>Transfer</source>
        <translation>传输</translation>
    </message>
    <message>
        <source>Transfer rate</source>
        <translation>传输速率</translation>
    </message>
    <message>
        <source>Transient: freed in its own step. Persistent: never freed, though two more steps begin</source>
        <translation>短暂：在本步内释放。持久：其后又开始了两步仍未释放</translation>
    </message>
    <message>
        <source>Try</source>
        <translation>建议</translation>
    </message>
    <message>
        <source>Under the roof</source>
        <translation>未达上限的耗时</translation>
    </message>
    <message>
        <source>Unknown</source>
        <translation>未知</translation>
    </message>
    <message>
        <source>Unknown calls</source>
        <translation>未知调用</translation>
    </message>
    <message>
        <source>Unrecorded</source>
        <translation>未记录</translation>
    </message>
    <message>
        <source>Use smaller tiles or less unrolling, so that it needs fewer registers.</source>
        <translation>使用更小的分块或减少循环展开，以少用寄存器。</translation>
    </message>
    <message>
        <source>Use torch.autocast, or allow HF32 (torch.npu.matmul.allow_hf32), if the model&apos;s accuracy permits.</source>
        <translation>若模型精度允许，使用 torch.autocast，或允许 HF32（torch.npu.matmul.allow_hf32）。</translation>
    </message>
    <message>
        <source>Use torch.autocast, or torch.set_float32_matmul_precision(&quot;high&quot;) where the GPU has tf32, if the model&apos;s accuracy permits.</source>
        <translation>若模型精度允许，使用 torch.autocast，或在支持 tf32 的 GPU 上使用 torch.set_float32_matmul_precision(&quot;high&quot;)。</translation>
    </message>
    <message>
        <source>Use torch_npu&apos;s fused ops (npu_rms_norm, npu_rotary_mul, npu_swiglu) or graph mode.</source>
        <translation>使用 torch_npu 的融合算子（npu_rms_norm、npu_rotary_mul、npu_swiglu）或图模式。</translation>
    </message>
    <message>
        <source>Utilisation</source>
        <translation>利用率</translation>
    </message>
    <message>
        <source>Vector</source>
        <translation>Vector</translation>
    </message>
    <message>
        <source>Verdict</source>
        <translation>结论</translation>
    </message>
    <message>
        <source>View</source>
        <translation>视图</translation>
    </message>
    <message>
        <source>Waiting</source>
        <translation>等待</translation>
    </message>
    <message>
        <source>Waves</source>
        <translation>波次</translation>
    </message>
    <message>
        <source>What a step could gain, per device. No two findings count the same time</source>
        <translation>每个设备每步可能的收益。各项诊断不会重复计入同一段时间</translation>
    </message>
    <message>
        <source>What differs between the two ops, of scope, name, shape and source line</source>
        <translation>两个算子在作用域、名称、形状和源码行上的不同之处</translation>
    </message>
    <message>
        <source>What its layout adds to its elements</source>
        <translation>其布局在元素之外增加的字节</translation>
    </message>
    <message>
        <source>What its longest kernel&apos;s launch allows</source>
        <translation>其最耗时内核的启动配置所允许的值</translation>
    </message>
    <message>
        <source>What tells the op from others of its name</source>
        <translation>该算子与同名算子的区别</translation>
    </message>
    <message>
        <source>What that compute takes on top. It is negative where it beats the roof</source>
        <translation>这部分计算多花的时间。超过性能上限时为负</translation>
    </message>
    <message>
        <source>What the allocator added to the request</source>
        <translation>分配器在请求大小之外增加的字节</translation>
    </message>
    <message>
        <source>What the compute with known costs would take at the hardware&apos;s peaks</source>
        <translation>工作量已知的计算在硬件峰值下的耗时</translation>
    </message>
    <message>
        <source>What the host did for most of the gap</source>
        <translation>间隙的大部分时间里主机在做什么</translation>
    </message>
    <message>
        <source>What the rules find in its hardware counters</source>
        <translation>各规则从其硬件计数器中发现的问题</translation>
    </message>
    <message>
        <source>When the cores worked with a transfer in flight. It is not a part of the budget</source>
        <translation>传输进行期间各核在工作的时间。它不属于时间构成</translation>
    </message>
    <message>
        <source>When the cores worked with any transfer in flight. Transfers that overlap count once here</source>
        <translation>有任何传输进行时各核在工作的时间。重叠的传输在此只计一次</translation>
    </message>
    <message>
        <source>Where in the model the op comes from</source>
        <translation>该算子来自模型的哪个位置</translation>
    </message>
    <message>
        <source>Where to see more</source>
        <translation>在哪里查看更多</translation>
    </message>
    <message>
        <source>Whether it uses the matrix units: by its counters, or else by its name</source>
        <translation>是否使用矩阵单元：依据其计数器，否则依据其名称</translation>
    </message>
    <message>
        <source>Whether its FLOPs or its bytes need longer at the peak rates</source>
        <translation>在峰值速率下，是其 FLOPs 还是字节数需要更长时间</translation>
    </message>
    <message>
        <source>Whether the work changed, or the speed at the same work. Empty where the work is unknown</source>
        <translation>是工作量变了，还是同等工作量下速度变了。工作量未知时为空</translation>
    </message>
    <message>
        <source>Which</source>
        <translation>区别</translation>
    </message>
    <message>
        <source>Whose peak is the op&apos;s compute roof</source>
        <translation>以哪种精度的峰值作为该算子的算力上限</translation>
    </message>
    <message>
        <source>Why</source>
        <translation>原因</translation>
    </message>
    <message>
        <source>Window</source>
        <translation>时间窗口</translation>
    </message>
    <message>
        <source>With FLOPs</source>
        <translation>FLOPs 已知</translation>
    </message>
    <message>
        <source>With costs</source>
        <translation>工作量已知</translation>
    </message>
    <message>
        <source>With its body</source>
        <translation>含其内部</translation>
    </message>
    <message>
        <source>With its body, summed over devices. Unknown if it does not run by itself</source>
        <translation>含其内部（各设备之和）。若它不单独运行则未知</translation>
    </message>
    <message>
        <source>With the ops of all that it calls</source>
        <translation>含它调用的所有算子</translation>
    </message>
    <message>
        <source>Without remat</source>
        <translation>不含重计算</translation>
    </message>
    <message>
        <source>Without whole steps, this compares {0} in A with {1} in B, per device. That is fair only if both hold the same work.</source>
        <translation>没有完整的步，因此按每个设备对比。A 取：{0}；B 取：{1}。只有两者包含相同的工作时才可比。</translation>
    </message>
    <message>
        <source>Work</source>
        <translation>工作量</translation>
    </message>
    <message>
        <source>XProf&apos;s JSON is shown, since the XSpace beside it cannot be read. {0}.</source>
        <translation>旁边的 XSpace 无法读取，因此显示 XProf 的 JSON。{0}。</translation>
    </message>
    <message>
        <source>a change in how ops overlap</source>
        <translation>算子重叠方式的变化</translation>
    </message>
    <message>
        <source>a hardware file</source>
        <translation>硬件文件</translation>
    </message>
    <message>
        <source>a later version</source>
        <translation>更高的版本</translation>
    </message>
    <message>
        <source>a later version of Ridgeline saved this excerpt</source>
        <translation>此片段由更高版本的 Ridgeline 保存</translation>
    </message>
    <message>
        <source>a mean of {0}</source>
        <translation>{0}的均值</translation>
    </message>
    <message>
        <source>a name in it is longer than 8 MiB, so it is damaged or no capture</source>
        <translation>其中有名称超过 8 MiB，说明文件已损坏或不是采集数据</translation>
    </message>
    <message>
        <source>a quote is not closed</source>
        <translation>引号未闭合</translation>
    </message>
    <message>
        <source>a source file</source>
        <translation>源文件</translation>
    </message>
    <message>
        <source>across hosts</source>
        <translation>跨主机</translation>
    </message>
    <message>
        <source>across steps</source>
        <translation>跨步</translation>
    </message>
    <message>
        <source>an end without a beginning</source>
        <translation>有结束而无开始</translation>
    </message>
    <message>
        <source>an unknown amount</source>
        <translation>未知数量</translation>
    </message>
    <message>
        <source>as chosen</source>
        <translation>手动选择</translation>
    </message>
    <message>
        <source>bank conflicts</source>
        <translation>bank 冲突</translation>
    </message>
    <message>
        <source>by hand</source>
        <translation>手动</translation>
    </message>
    <message>
        <source>cannot make a folder in it: {0}. Set TMPDIR to another</source>
        <translation>无法在其中创建文件夹：{0}。请把 TMPDIR 设为其他位置</translation>
    </message>
    <message>
        <source>cannot make the folder: {0}</source>
        <translation>无法创建文件夹：{0}</translation>
    </message>
    <message>
        <source>cannot unpack it into {0}: {1}. Set TMPDIR to a writable folder with enough room</source>
        <translation>无法解压到 {0}：{1}。请把 TMPDIR 设为可写且空间足够的文件夹</translation>
    </message>
    <message>
        <source>cannot write: {0}</source>
        <translation>无法写入：{0}</translation>
    </message>
    <message>
        <source>communication.json lists only collectives. The time between them is unrecorded, and what counts as exposed may have been hidden by compute. Open its folder.</source>
        <translation>communication.json 只列出集合通信。它们之间的时间未被记录，计为未掩盖的部分可能已被计算掩盖。请打开其所在文件夹。</translation>
    </message>
    <message>
        <source>data formatting</source>
        <translation>data formatting</translation>
    </message>
    <message>
        <source>data movement</source>
        <translation>数据搬运</translation>
    </message>
    <message>
        <source>each cost needs a &quot;name&quot;</source>
        <translation>每项工作量都需要“name”</translation>
    </message>
    <message>
        <source>estimated from its clock</source>
        <translation>按其频率估算</translation>
    </message>
    <message>
        <source>exp, tanh and the like, in one run</source>
        <translation>一次执行中的 exp、tanh 等</translation>
    </message>
    <message>
        <source>from the capture</source>
        <translation>来自采集数据</translation>
    </message>
    <message>
        <source>from the table</source>
        <translation>来自内置表</translation>
    </message>
    <message>
        <source>full name</source>
        <translation>完整名称</translation>
    </message>
    <message>
        <source>give &quot;flops&quot;, &quot;bytes&quot; or both</source>
        <translation>请提供“flops”、“bytes”或两者</translation>
    </message>
    <message>
        <source>grid ({0}) of blocks ({1})</source>
        <translation>网格（{0}），线程块（{1}）</translation>
    </message>
    <message>
        <source>hardware counters</source>
        <translation>硬件计数器</translation>
    </message>
    <message>
        <source>in host</source>
        <translation>主机内</translation>
    </message>
    <message>
        <source>it has no line {0}, so it may have changed since the capture</source>
        <translation>文件没有第 {0} 行，可能在采集之后被修改过</translation>
    </message>
    <message>
        <source>it needs about {0} of memory, and {1} is available</source>
        <translation>大约需要 {0} 内存，而可用内存为 {1}</translation>
    </message>
    <message>
        <source>it unpacks to over 500 times its size, which no capture does. If you trust it, unpack it yourself</source>
        <translation>解压后超过原大小的 500 倍，采集数据不会如此。如果你信任它，请自行解压</translation>
    </message>
    <message>
        <source>iteration {0}</source>
        <translation>第 {0} 次迭代</translation>
    </message>
    <message>
        <source>its shapes</source>
        <translation>张量形状</translation>
    </message>
    <message>
        <source>its ts is weeks from the others</source>
        <translation>其 ts 与其他事件相差数周</translation>
    </message>
    <message>
        <source>less work</source>
        <translation>工作量减少</translation>
    </message>
    <message>
        <source>less work, and faster</source>
        <translation>工作量减少，且更快</translation>
    </message>
    <message>
        <source>less work, but slower</source>
        <translation>工作量减少，但更慢</translation>
    </message>
    <message>
        <source>loads not overlapped</source>
        <translation>加载未重叠</translation>
    </message>
    <message>
        <source>malformed protobuf</source>
        <translation>protobuf 格式错误</translation>
    </message>
    <message>
        <source>matrix units</source>
        <translation>矩阵单元</translation>
    </message>
    <message>
        <source>memory latency</source>
        <translation>访存延迟</translation>
    </message>
    <message>
        <source>memory throughput</source>
        <translation>访存吞吐量</translation>
    </message>
    <message>
        <source>more work</source>
        <translation>工作量增加</translation>
    </message>
    <message>
        <source>more work, and slower</source>
        <translation>工作量增加，且更慢</translation>
    </message>
    <message>
        <source>more work, but faster</source>
        <translation>工作量增加，但更快</translation>
    </message>
    <message>
        <source>needs only {0}</source>
        <translation>只需要 {0}</translation>
    </message>
    <message>
        <source>no FLOPs</source>
        <translation>无 FLOPs</translation>
    </message>
    <message>
        <source>no allocator &quot;{0}&quot; in the selection; there are {1}</source>
        <translation>所选范围内没有分配器“{0}”；现有 {1}</translation>
    </message>
    <message>
        <source>no collective in it has a start and a duration</source>
        <translation>其中没有同时具有开始时间和时长的集合通信</translation>
    </message>
    <message>
        <source>no embedded program has an instruction &quot;{0}&quot;</source>
        <translation>嵌入的程序中没有指令“{0}”</translation>
    </message>
    <message>
        <source>no file in it ends like {0}</source>
        <translation>其中没有路径以 {0} 结尾的文件</translation>
    </message>
    <message>
        <source>no hardware &quot;{0}&quot;; give a hardware file or one of {1}</source>
        <translation>没有硬件“{0}”；请提供硬件文件或以下之一：{1}</translation>
    </message>
    <message>
        <source>no iteration {0} in this capture; it has {1}</source>
        <translation>此采集数据中没有第 {0} 次迭代；现有 {1}</translation>
    </message>
    <message>
        <source>no kernel name</source>
        <translation>没有内核名称</translation>
    </message>
    <message>
        <source>no loop that ran whole</source>
        <translation>没有完整运行的循环</translation>
    </message>
    <message>
        <source>no module &quot;{0}&quot; has a buffer assignment; there are {1}</source>
        <translation>没有带缓冲区分配信息的模块“{0}”；现有 {1}</translation>
    </message>
    <message>
        <source>no name</source>
        <translation>没有名称</translation>
    </message>
    <message>
        <source>no op &quot;{0}&quot; ran in the selection</source>
        <translation>所选范围内没有执行过算子“{0}”</translation>
    </message>
    <message>
        <source>no phase</source>
        <translation>没有 ph 字段</translation>
    </message>
    <message>
        <source>no row can be read: {0}</source>
        <translation>没有可读取的行：{0}</translation>
    </message>
    <message>
        <source>no tensor cores</source>
        <translation>未用张量核</translation>
    </message>
    <message>
        <source>no valid dur</source>
        <translation>没有有效的 dur</translation>
    </message>
    <message>
        <source>no valid ts</source>
        <translation>没有有效的 ts</translation>
    </message>
    <message>
        <source>no view &quot;{0}&quot;; there are {1}</source>
        <translation>没有视图“{0}”；现有 {1}</translation>
    </message>
    <message>
        <source>no {0} &quot;{1}&quot; in this capture; it has {2}</source>
        <translation>此采集数据中没有 {0}“{1}”；现有 {2}</translation>
    </message>
    <message>
        <source>none in the {0} of {1} rules evaluated</source>
        <translation>{1} 条规则中评估了 {0} 条，均未发现</translation>
    </message>
    <message>
        <source>not a costs file: {0}</source>
        <translation>不是工作量文件：{0}</translation>
    </message>
    <message>
        <source>not a hardware file: {0}</source>
        <translation>不是硬件文件：{0}</translation>
    </message>
    <message>
        <source>not an XSpace, or a damaged one: malformed data at byte {0}</source>
        <translation>不是 XSpace，或已损坏：第 {0} 字节处的数据格式错误</translation>
    </message>
    <message>
        <source>not evaluated</source>
        <translation>未评估</translation>
    </message>
    <message>
        <source>not freed</source>
        <translation>未释放</translation>
    </message>
    <message>
        <source>not of a step</source>
        <translation>不属于任何一步</translation>
    </message>
    <message>
        <source>not of an op type</source>
        <translation>不属于任何算子类型</translation>
    </message>
    <message>
        <source>occupancy gap</source>
        <translation>占用率差距</translation>
    </message>
    <message>
        <source>of the loops over layers</source>
        <translation>属于遍历各层的循环</translation>
    </message>
    <message>
        <source>of {0}</source>
        <translation>属于 {0}</translation>
    </message>
    <message>
        <source>off the matrix units</source>
        <translation>未使用矩阵单元</translation>
    </message>
    <message>
        <source>on line {0}, &quot;{1}&quot; may have a decimal comma or a thousands separator. Save the file with decimal points and no separators</source>
        <translation>第 {0} 行的“{1}”中的逗号可能是小数点，也可能是千位分隔符。请用小数点且不带分隔符保存文件</translation>
    </message>
    <message>
        <source>on the matrix units</source>
        <translation>使用矩阵单元</translation>
    </message>
    <message>
        <source>on {0} at {1}</source>
        <translation>{0} 上，{1} 处</translation>
    </message>
    <message>
        <source>one lane has more than four billion events</source>
        <translation>一条轨道上的事件超过四十亿个</translation>
    </message>
    <message>
        <source>other {0}</source>
        <translation>{0}不同</translation>
    </message>
    <message>
        <source>outside the filter</source>
        <translation>筛选范围之外</translation>
    </message>
    <message>
        <source>padded by {0}</source>
        <translation>填充了 {0}</translation>
    </message>
    <message>
        <source>partial last wave</source>
        <translation>末波次不满</translation>
    </message>
    <message>
        <source>register spills</source>
        <translation>寄存器溢出</translation>
    </message>
    <message>
        <source>run {0} has no op &quot;{1}&quot; to pair in the compared time</source>
        <translation>运行记录 {0} 在所对比的时间内没有可配对的算子“{1}”</translation>
    </message>
    <message>
        <source>shared memory</source>
        <translation>共享内存</translation>
    </message>
    <message>
        <source>small grid</source>
        <translation>网格过小</translation>
    </message>
    <message>
        <source>source line, with all that it calls</source>
        <translation>源码行，含其调用的全部内容</translation>
    </message>
    <message>
        <source>sparse stores</source>
        <translation>稀疏写入</translation>
    </message>
    <message>
        <source>standard output</source>
        <translation>标准输出</translation>
    </message>
    <message>
        <source>step {0}</source>
        <translation>步 {0}</translation>
    </message>
    <message>
        <source>step_trace_time has only each step&apos;s totals, so there is no timeline and there are no single ops. Open its folder.</source>
        <translation>step_trace_time 只有每一步的总计，因此没有时间线，也没有单个算子。请打开其所在文件夹。</translation>
    </message>
    <message>
        <source>stray FP64</source>
        <translation>意外的 FP64</translation>
    </message>
    <message>
        <source>the JSON has a number that is too large, or is not laid out as the profiler does</source>
        <translation>JSON 中有过大的数字，或结构与分析器写出的不同</translation>
    </message>
    <message>
        <source>the JSON is malformed, or ends early, at byte {0}</source>
        <translation>JSON 在第 {0} 字节处格式错误或提前结束</translation>
    </message>
    <message>
        <source>the archive has over 200,000 entries. Unpack it and open the run&apos;s folder</source>
        <translation>压缩包的条目超过 200,000 个。请解压后打开该运行记录的文件夹</translation>
    </message>
    <message>
        <source>the capture</source>
        <translation>采集数据</translation>
    </message>
    <message>
        <source>the compiler&apos;s heap trace</source>
        <translation>编译器的堆跟踪</translation>
    </message>
    <message>
        <source>the compressed data ends early, at byte {0}</source>
        <translation>压缩数据在第 {0} 字节处提前结束</translation>
    </message>
    <message>
        <source>the compressed data is damaged near byte {0} ({1})</source>
        <translation>压缩数据在第 {0} 字节附近损坏（{1}）</translation>
    </message>
    <message>
        <source>the cost model</source>
        <translation>代价模型</translation>
    </message>
    <message>
        <source>the duration is &quot;{0}&quot;</source>
        <translation>时长为“{0}”</translation>
    </message>
    <message>
        <source>the duration is negative</source>
        <translation>时长为负</translation>
    </message>
    <message>
        <source>the duration&apos;s unit is &quot;{0}&quot;</source>
        <translation>时长的单位为“{0}”</translation>
    </message>
    <message>
        <source>the file ends early, at byte {0}, before any device or host is whole. Copy it again</source>
        <translation>文件在第 {0} 字节处提前结束，没有任何完整的设备或主机。请重新复制</translation>
    </message>
    <message>
        <source>the file has become shorter since it was opened</source>
        <translation>文件在打开之后变短了</translation>
    </message>
    <message>
        <source>the file has changed since it was opened. Open it again</source>
        <translation>文件在打开之后被修改过。请重新打开</translation>
    </message>
    <message>
        <source>the file is compressed too many times over</source>
        <translation>文件被压缩的层数过多</translation>
    </message>
    <message>
        <source>the file is empty. A profiler leaves such a file when the job is killed, the disk is full, or an XSpace passes its 2 GB limit; capture fewer steps</source>
        <translation>文件为空。作业被终止、磁盘已满或 XSpace 超过 2 GB 上限时，分析器会留下这样的文件；请少采集几步</translation>
    </message>
    <message>
        <source>the fullest allocator</source>
        <translation>用量最高的分配器</translation>
    </message>
    <message>
        <source>the header, on line {0}, has no column &quot;{1}&quot;</source>
        <translation>第 {0} 行的表头没有“{1}”列</translation>
    </message>
    <message>
        <source>the header, on line {0}, has two columns &quot;{1}&quot;. Remove one</source>
        <translation>第 {0} 行的表头有两个“{1}”列。请删除一个</translation>
    </message>
    <message>
        <source>the kernel&apos;s author</source>
        <translation>内核作者</translation>
    </message>
    <message>
        <source>the largest program</source>
        <translation>最大的程序</translation>
    </message>
    <message>
        <source>the module has nothing in memory space &quot;{0}&quot;; it uses {1}</source>
        <translation>该模块在存储空间“{0}”中没有内容；它使用 {1}</translation>
    </message>
    <message>
        <source>the other findings count this time</source>
        <translation>这段时间已计入其他诊断</translation>
    </message>
    <message>
        <source>the precision is not one of {0}</source>
        <translation>精度不在 {0} 之中</translation>
    </message>
    <message>
        <source>the schedule</source>
        <translation>调度顺序</translation>
    </message>
    <message>
        <source>the selected time</source>
        <translation>所选时间</translation>
    </message>
    <message>
        <source>the selection has no device time to save</source>
        <translation>所选范围内没有可保存的设备时间</translation>
    </message>
    <message>
        <source>the selection holds damaged data, or the file has changed since it was opened</source>
        <translation>所选范围含有损坏的数据，或文件在打开之后被修改过</translation>
    </message>
    <message>
        <source>the table has no kernel. Check ncu&apos;s kernel filter and launch count</source>
        <translation>表中没有内核。请检查 ncu 的内核筛选条件和启动次数</translation>
    </message>
    <message>
        <source>the trace has no events</source>
        <translation>跟踪文件中没有事件</translation>
    </message>
    <message>
        <source>the whole window</source>
        <translation>整个时间窗口</translation>
    </message>
    <message>
        <source>this JSON has no traceEvents list. If it ends early, copy the file again</source>
        <translation>此 JSON 没有 traceEvents 列表。如果它提前结束，请重新复制文件</translation>
    </message>
    <message>
        <source>this archive has {0}</source>
        <translation>此压缩包中{0}</translation>
    </message>
    <message>
        <source>this excerpt is damaged: the description of its ops cannot be read</source>
        <translation>此片段已损坏：无法读取其算子的描述</translation>
    </message>
    <message>
        <source>this folder has {0}</source>
        <translation>此文件夹中{0}</translation>
    </message>
    <message>
        <source>this is a Git LFS pointer, not the capture. Run `git lfs pull`</source>
        <translation>这是 Git LFS 指针，不是采集数据。请运行 `git lfs pull`</translation>
    </message>
    <message>
        <source>this is a web page, not a capture. The download probably needed a sign-in</source>
        <translation>这是网页，不是采集数据。下载时可能需要登录</translation>
    </message>
    <message>
        <source>this is a workbook. Save its sheet as CSV, or open the profiler&apos;s own file</source>
        <translation>这是工作簿。请把其工作表另存为 CSV，或打开分析器的原始文件</translation>
    </message>
    <message>
        <source>this is an archive among other files. Open it alone, or unpack it</source>
        <translation>这是与其他文件混在一起的压缩包。请单独打开或先解压</translation>
    </message>
    <message>
        <source>uncoalesced loads</source>
        <translation>非合并加载</translation>
    </message>
    <message>
        <source>unknown FLOPs</source>
        <translation>未知的 FLOPs</translation>
    </message>
    <message>
        <source>version https://git-lfs</source>
        <translation>version https://git-lfs</translation>
    </message>
    <message>
        <source>waves as counted</source>
        <translation>统计的波次</translation>
    </message>
    <message>
        <source>{0} a run against {1} alone</source>
        <translation>每次 {0}，单独运行时为 {1}</translation>
    </message>
    <message>
        <source>{0} a step</source>
        <translation>{0}/步</translation>
    </message>
    <message>
        <source>{0} and {1} more</source>
        <translation>{0} 及另外 {1} 个</translation>
    </message>
    <message>
        <source>{0} at the best rate</source>
        <translation>按最佳速率为 {0}</translation>
    </message>
    <message>
        <source>{0} cells for {1} columns</source>
        <translation>{1} 列却有 {0} 个单元格</translation>
    </message>
    <message>
        <source>{0} computes for {1}, and its {2} siblings for about {3} each, with no sign that it has more work.</source>
        <translation>{0} 的计算耗时 {1}，而它的 {2} 个同级层各约 {3}，且没有迹象表明它的工作量更大。</translation>
    </message>
    <message>
        <source>{0} devices</source>
        <translation>{0} 个设备</translation>
    </message>
    <message>
        <source>{0} ends after a whole event, but without closing their list. Any that were written later are missing.</source>
        <translation>{0} 在一个完整事件之后结束，但事件列表未闭合。之后写入的事件均已缺失。</translation>
    </message>
    <message>
        <source>{0} ends early: the devices and hosts from byte {1} on are left out. Copy the file again.</source>
        <translation>{0} 提前结束：已略去从第 {1} 字节起的设备和主机。请重新复制文件。</translation>
    </message>
    <message>
        <source>{0} ends in the middle of an event, at byte {1}. The events before it are shown; any that were written later are missing.</source>
        <translation>{0} 在第 {1} 字节处、一个事件的中间结束。已显示此前的事件；之后写入的事件均已缺失。</translation>
    </message>
    <message>
        <source>{0} events</source>
        <translation>{0} 个事件</translation>
    </message>
    <message>
        <source>{0} exposed</source>
        <translation>{0} 未掩盖</translation>
    </message>
    <message>
        <source>{0} fills {1} of its {2} × {2} tiles</source>
        <translation>{0} 只填满 {2} × {2} 分块的 {1}</translation>
    </message>
    <message>
        <source>{0} from {1}</source>
        <translation>{0}（自 {1} 起）</translation>
    </message>
    <message>
        <source>{0} has a header but no rows: the profiler saw no task on the device.</source>
        <translation>{0} 有表头但没有数据行：分析器在设备上没有看到任务。</translation>
    </message>
    <message>
        <source>{0} has events that begin but never end ({1}). They last until the capture does.</source>
        <translation>{0} 中有开始后从未结束的事件（{1} 个）。它们持续到采集结束。</translation>
    </message>
    <message>
        <source>{0} has events with a time of 0, which the profiler failed to time. They are counted, but not drawn: {1}.</source>
        <translation>{0} 中有时间为 0 的事件，分析器未能为其计时。它们计入统计，但不绘制：{1}。</translation>
    </message>
    <message>
        <source>{0} has events with stray backslashes, quotes or bytes ({1} repaired).</source>
        <translation>{0} 中有含多余反斜杠、引号或字节的事件（已修复 {1} 个）。</translation>
    </message>
    <message>
        <source>{0} has samples, objects or memory dumps ({1}), which are not shown.</source>
        <translation>{0} 中有采样、对象或内存转储（{1} 个），不予显示。</translation>
    </message>
    <message>
        <source>{0} has {1} events, where XProf&apos;s export stops, so the end of the capture is probably missing. Open the .xplane.pb file of the same run.</source>
        <translation>{0} 有 {1} 个事件，正是 XProf 导出的上限，因此很可能缺少采集的结尾部分。请打开同一次运行的 .xplane.pb 文件。</translation>
    </message>
    <message>
        <source>{0} in all</source>
        <translation>共 {0}</translation>
    </message>
    <message>
        <source>{0} in {1} ops</source>
        <translation>{1} 个算子共 {0}</translation>
    </message>
    <message>
        <source>{0} is an excerpt, but its record of the selection cannot be read, so steps may differ from the original&apos;s.</source>
        <translation>{0} 是一个片段，但无法读取其选择记录，因此各步可能与原文件不同。</translation>
    </message>
    <message>
        <source>{0} is damaged at byte {1}; the device or host data there is left out. Copy the file again.</source>
        <translation>{0} 在第 {1} 字节处损坏；已略去该处的设备或主机数据。请重新复制文件。</translation>
    </message>
    <message>
        <source>{0} is not an instruction of an embedded program, so the longest op is shown.</source>
        <translation>{0} 不是嵌入程序中的指令，因此显示最耗时的算子。</translation>
    </message>
    <message>
        <source>{0} is not in multiples of 8</source>
        <translation>{0} 不是 8 的整数倍</translation>
    </message>
    <message>
        <source>{0} is shown in place of the JSON beside it, which has less. To open the JSON, copy it to another folder.</source>
        <translation>显示的是 {0}，而不是旁边内容较少的 JSON。要打开该 JSON，请把它复制到其他文件夹。</translation>
    </message>
    <message>
        <source>{0} kernels and copies of {1} were launched before the capture began, or by calls that it lacks. They have no operator or scope.</source>
        <translation>{1} 中有 {0} 个内核和拷贝是在采集开始之前下发的，或由未记录的调用下发。它们没有对应的算子或作用域。</translation>
    </message>
    <message>
        <source>{0} launches have no duration, and add nothing to any time. Collect gpu__time_duration.sum too.</source>
        <translation>有 {0} 次启动没有时长，不计入任何时间。请同时采集 gpu__time_duration.sum。</translation>
    </message>
    <message>
        <source>{0} must be a number above 0</source>
        <translation>{0} 必须是大于 0 的数</translation>
    </message>
    <message>
        <source>{0} of the {1} roof</source>
        <translation>{1}上限的 {0}</translation>
    </message>
    <message>
        <source>{0} of {1}</source>
        <translation>{0}（{1}）</translation>
    </message>
    <message>
        <source>{0} ops</source>
        <translation>{0} 个算子</translation>
    </message>
    <message>
        <source>{0} other ops</source>
        <translation>其他 {0} 个算子</translation>
    </message>
    <message>
        <source>{0} others</source>
        <translation>其他 {0} 项</translation>
    </message>
    <message>
        <source>{0} rows of the task table match no task on the timeline, and are left out. The files may be of different runs; open one alone to see it.</source>
        <translation>任务表中有 {0} 行与时间线上的任务不匹配，已略去。这些文件可能来自不同的运行；单独打开其中一个即可查看。</translation>
    </message>
    <message>
        <source>{0} runs</source>
        <translation>{0} 次执行</translation>
    </message>
    <message>
        <source>{0} runs of ops under 10 µs take {1}, and the device&apos;s pauses between them up to {2} more.</source>
        <translation>短于 10 µs 的算子共执行 {0} 次，耗时 {1}，设备在它们之间的停顿最多另有 {2}。</translation>
    </message>
    <message>
        <source>{0} steps on {1}</source>
        <translation>{1}上的 {0} 步</translation>
    </message>
    <message>
        <source>{0} tasks start at 0 or weeks from the others. They are counted, but not drawn.</source>
        <translation>有 {0} 个任务的开始时间为 0 或与其他任务相差数周。它们计入统计，但不绘制。</translation>
    </message>
    <message>
        <source>{0} times the usual</source>
        <translation>通常的 {0} 倍</translation>
    </message>
    <message>
        <source>{0} to {1}</source>
        <translation>{0} 至 {1}</translation>
    </message>
    <message>
        <source>{0} waiting</source>
        <translation>等待 {0}</translation>
    </message>
    <message>
        <source>{0} where {1} is usual</source>
        <translation>{0}，通常为 {1}</translation>
    </message>
    <message>
        <source>{0} {1} in both runs</source>
        <translation>{0} {1}，两次运行相同</translation>
    </message>
    <message>
        <source>{0}, bound by {1}</source>
        <translation>{0}，受限于 {1}</translation>
    </message>
    <message>
        <source>{0}, of which {1} is set aside for programs&apos; temporaries</source>
        <translation>{0}，其中 {1} 是为程序临时数据预留的</translation>
    </message>
    <message>
        <source>{0}, of {1} to {2} each</source>
        <translation>{0}，每次 {1} 至 {2}</translation>
    </message>
    <message>
        <source>{0}, with the host in {1}</source>
        <translation>{0}，主机正在执行 {1}</translation>
    </message>
    <message>
        <source>{0}, within step-to-step noise</source>
        <translation>{0}，在各步波动范围之内</translation>
    </message>
    <message>
        <source>{0}, {1} confidence: {2}</source>
        <translation>{0}，置信度{1}：{2}</translation>
    </message>
    <message>
        <source>{0}, {1} of it for this cause</source>
        <translation>{0}，其中 {1} 由此原因造成</translation>
    </message>
    <message>
        <source>{0}, {1} times the median of {2}</source>
        <translation>{0}，是 {2} 中位数的 {1} 倍</translation>
    </message>
    <message>
        <source>{0}: &quot;{1}&quot; is not a time such as 250us or 1.5s</source>
        <translation>{0}：“{1}”不是 250us 或 1.5s 这样的时间</translation>
    </message>
    <message>
        <source>{0}: give START:END, such as 10ms:12.5ms</source>
        <translation>{0}：请写成 START:END，如 10ms:12.5ms</translation>
    </message>
    <message>
        <source>{0}: the compressed data ends early, at byte {1}. Copy the file again.</source>
        <translation>{0}：压缩数据在第 {1} 字节处提前结束。请重新复制文件。</translation>
    </message>
    <message>
        <source>{0}: the end must come after the start</source>
        <translation>{0}：结束必须晚于开始</translation>
    </message>
    <message>
        <source>{0}: what follows byte {1} cannot be unpacked, and is left out.</source>
        <translation>{0}：第 {1} 字节之后的内容无法解压，已略去。</translation>
    </message>
    <message>
        <source>{0}; but {1} has only its ops&apos; totals, without idle time or overlap</source>
        <translation>{0}；但 {1} 只有算子的总计，没有空闲时间或重叠信息</translation>
    </message>
    <message>
        <source>{0}; the largest part is {1}, {2}</source>
        <translation>{0}；最大的部分是 {1}，{2}</translation>
    </message>
    <message>
        <source>{0}; the profiler said: {1}</source>
        <translation>{0}；分析器的提示：{1}</translation>
    </message>
    <message>
        <source>{0}; {1}% of it is {2}</source>
        <translation>{0}；其中 {1}% 来自 {2}</translation>
    </message>
    <message>
        <source>the trace has no events that can be read. {0}</source>
        <translation>跟踪文件中没有可读取的事件。{0}</translation>
    </message>
    <message>
        <source>thousands of ops run at once on the lane &quot;{0}&quot;, so its times are damaged</source>
        <translation>轨道“{0}”上有数千个算子同时运行，说明其时间数据已损坏</translation>
    </message>
    <message>
        <source>CMEM read</source>
        <translation>CMEM 读</translation>
    </message>
    <message>
        <source>CMEM write</source>
        <translation>CMEM 写</translation>
    </message>
    <message>
        <source>VMEM read</source>
        <translation>VMEM 读</translation>
    </message>
    <message>
        <source>VMEM write</source>
        <translation>VMEM 写</translation>
    </message>
    <message>
        <source>the run&apos;s files are gone</source>
        <translation>该运行记录的文件已不存在</translation>
    </message>
    <message>
        <source>Buffers follow only the filters on module, scope and phase.</source>
        <translation>缓冲区只受模块、作用域和阶段筛选的影响。</translation>
    </message>
    <message>
        <source>Distinct kernels</source>
        <translation>不同内核数</translation>
    </message>
    <message>
        <source>Distinct ops</source>
        <translation>不同算子数</translation>
    </message>
    <message>
        <source>From the first event to the last</source>
        <translation>从第一个事件到最后一个事件</translation>
    </message>
    <message>
        <source>How many ops the row sums</source>
        <translation>该行汇总的算子个数</translation>
    </message>
    <message>
        <source>Its {0} is busy {1} of the time. {2}</source>
        <translation>其 {0} 有 {1} 的时间处于忙碌状态。{2}</translation>
    </message>
    <message>
        <source>Kernels, longest first</source>
        <translation>内核（按耗时排序）</translation>
    </message>
    <message>
        <source>Length</source>
        <translation>时长</translation>
    </message>
    <message>
        <source>Move fewer bytes, in larger aligned blocks: larger tiles, a narrower type, or fusion with a neighbour.</source>
        <translation>减少搬运的字节数，并按更大的对齐块搬运：增大分块、使用更窄的类型，或与相邻算子融合。</translation>
    </message>
    <message>
        <source>Move index arithmetic and branches out of its inner loops, or use larger tiles.</source>
        <translation>把索引计算和分支移出内层循环，或增大分块。</translation>
    </message>
    <message>
        <source>No phase</source>
        <translation>无阶段</translation>
    </message>
    <message>
        <source>No rule finds anything large enough to report.</source>
        <translation>各条规则均未发现值得报告的问题。</translation>
    </message>
    <message>
        <source>Of its longest op</source>
        <translation>取其中耗时最长的算子</translation>
    </message>
    <message>
        <source>Of ops</source>
        <translation>算子数</translation>
    </message>
    <message>
        <source>Of the device&apos;s window: the selected time, or else the span of its ops and steps</source>
        <translation>占设备时间窗口的比例：所选时间，未选择时为其算子和步覆盖的范围</translation>
    </message>
    <message>
        <source>Only less arithmetic, or a narrower type, helps.</source>
        <translation>只有减少运算量或使用更窄的类型才有帮助。</translation>
    </message>
    <message>
        <source>Ops that only copy, transpose, pad or cast take {0}, beyond what other findings count.</source>
        <translation>除其他诊断已计入的部分外，只做拷贝、转置、填充或类型转换的算子还耗时 {0}。</translation>
    </message>
    <message>
        <source>Ops that the capture puts in none of those, such as the optimizer&apos;s</source>
        <translation>采集数据未归入上述任何阶段的算子，例如优化器的算子</translation>
    </message>
    <message>
        <source>Scopes</source>
        <translation>作用域</translation>
    </message>
    <message>
        <source>Steps (inferred)</source>
        <translation>步（推断）</translation>
    </message>
    <message>
        <source>Waiting and transfer leave out {0} of the communication, whose runs match none on another device.</source>
        <translation>有 {0} 的通信在其他设备上找不到对应的执行，未计入等待和传输。</translation>
    </message>
    <message>
        <source>cube pipe</source>
        <translation>Cube 流水线</translation>
    </message>
    <message>
        <source>scalar pipe</source>
        <translation>Scalar 流水线</translation>
    </message>
    <message>
        <source>the archive is cut or damaged before any capture in it. Copy it again</source>
        <translation>压缩包在其中第一份采集数据之前就已截断或损坏。请重新复制</translation>
    </message>
    <message>
        <source>the file begins with nothing but zeros. A crash, a full disk or an unfinished download leaves such a file; copy it again</source>
        <translation>文件开头全是零。系统崩溃、磁盘已满或下载未完成会留下这样的文件；请重新复制</translation>
    </message>
    <message>
        <source>the file holds no profile data. It may be another protobuf, such as a Perfetto trace or an HLO module</source>
        <translation>文件中没有性能数据。它可能是其他 protobuf，例如 Perfetto 跟踪文件或 HLO 模块</translation>
    </message>
    <message>
        <source>the file was ruined by a conversion to text, which changed its binary bytes. Copy the original again in binary mode. If it is JSON or CSV, save it as UTF-8</source>
        <translation>文件被当作文本转换过，二进制字节已被改动。请以二进制模式重新复制原文件。如果它是 JSON 或 CSV，请另存为 UTF-8</translation>
    </message>
    <message>
        <source>vector pipe</source>
        <translation>Vector 流水线</translation>
    </message>
    <message>
        <source>xz, bzip2, LZ4, 7z and RAR are not supported. Unpack the file, or use gzip, zstd, zip or tar</source>
        <translation>不支持 xz、bzip2、LZ4、7z 和 RAR。请先解压，或改用 gzip、zstd、zip 或 tar</translation>
    </message>
    <message>
        <source>{0} ends before any event of its GPU, so only the host&apos;s threads are shown.</source>
        <translation>{0} 在出现任何 GPU 事件之前就已结束，因此只显示主机线程。</translation>
    </message>
    <message>
        <source>{0} ends in the middle of line {1}. The rows before it are shown; any that were written later are missing.</source>
        <translation>{0} 在第 {1} 行中间结束。此前的行已显示；之后写入的行已丢失。</translation>
    </message>
    <message>
        <source>{0} holds several captures, one after another. Only the first is shown; the next begins near byte {1}.</source>
        <translation>{0} 中先后拼接了多份采集数据。只显示第一份；下一份从第 {1} 字节附近开始。</translation>
    </message>
    <message>
        <source>{0} is XProf&apos;s and {1} another profiler&apos;s, so they are not one run. Open or compare them one by one</source>
        <translation>{0} 来自 XProf，而 {1} 来自其他分析器，二者不属于同一次运行。请分别打开或对比</translation>
    </message>
    <message>
        <source>{0} is cut or damaged in or after {1}, and any later file in it is left out. Copy it again.</source>
        <translation>{0} 在 {1} 之中或之后截断或损坏，其后的文件均未读取。请重新复制。</translation>
    </message>
    <message>
        <source>{0} more in Kernels</source>
        <translation>另有 {0} 个，见“内核”视图</translation>
    </message>
    <message>
        <source>the archive is encrypted. Unpack it and open the run&apos;s folder</source>
        <translation>压缩包已加密。请先解压，再打开该次运行的文件夹</translation>
    </message>
    <message>
        <source>its ops are said to run more often than any could, so it is damaged</source>
        <translation>其中记录的算子执行次数大得不可能，文件已损坏</translation>
    </message>
    <message>
        <source>The embedded HLO of {0} is damaged, so those ops lack source lines and their categories come from their names. Copy the file again.</source>
        <translation>{0} 内嵌的 HLO 已损坏，因此这些算子没有源码行，类别也只能由名称推断。请重新复制该文件。</translation>
    </message>
    <message>
        <source>Without HLO, a CPU op may seem to last through the ops that waited for it, so its time may be too long.</source>
        <translation>没有 HLO 时，CPU 算子可能看起来一直持续到等待它的算子运行结束，因此其耗时可能偏长。</translation>
    </message>
    <message>
        <source>On all devices. Partial steps, and the last of several inferred ones, are left out</source>
        <translation>涵盖所有设备。不完整的步，以及多个推断步中的最后一步，不计在内</translation>
    </message>
    <message>
        <source>Share of self</source>
        <translation>自身占比</translation>
    </message>
    <message>
        <source>Waiting cannot be told from transfer without the other devices of a collective. Capture all devices, and open all hosts&apos; files together.</source>
        <translation>缺少集合通信中的其他设备，无法区分等待与传输。请采集所有设备，并同时打开所有主机的文件。</translation>
    </message>
    <message>
        <source>all ops of this name</source>
        <translation>所有同名算子</translation>
    </message>
    <message>
        <source>&quot;version&quot; is {0}, and this Ridgeline reads version {1} only</source>
        <translation>&quot;version&quot; 是 {0}，而此 Ridgeline 只能读取版本 {1}</translation>
    </message>
    <message>
        <source>&quot;{0}&quot; is no key; is it &quot;{1}&quot;?</source>
        <translation>&quot;{0}&quot; 不是有效的键；是指 &quot;{1}&quot; 吗？</translation>
    </message>
    <message>
        <source>&quot;{0}&quot; must be text</source>
        <translation>&quot;{0}&quot; 必须是文本</translation>
    </message>
    <message>
        <source>A ran on an accelerator, and B has no ops on any.</source>
        <translation>A 在加速器上运行，而 B 在任何加速器上都没有算子。</translation>
    </message>
    <message>
        <source>By device clock</source>
        <translation>按设备时钟</translation>
    </message>
    <message>
        <source>Events are missing and nothing tells when they ran, so there are no findings on idle time or waiting.</source>
        <translation>有事件缺失，且无法得知它们何时运行，因此不给出关于空闲或等待的诊断。</translation>
    </message>
    <message>
        <source>Kernels begin up to {1} before their launches on {0}, so its clock and the host&apos;s disagree. The kernels&apos; lengths hold; the causes of idle gaps may not.</source>
        <translation>{0} 上的内核最多比其下发调用早 {1} 开始，说明设备与主机的时钟不一致。内核时长仍可信，空闲间隙的原因则未必。</translation>
    </message>
    <message>
        <source>Kernels, graph replays or collectives that were launched on {0} are missing ({1}). Their time is unrecorded, and their steps are partial. Warm the profiler up, wait for the device before it stops, or capture fewer steps.</source>
        <translation>在 {0} 上启动的内核、图重放或集合通信有缺失（{1}）。这段时间计为未记录，所在的步不完整。请先预热分析器、在停止前等待设备完成，或少采集几步。</translation>
    </message>
    <message>
        <source>MFU and tokens per second need the number of the job&apos;s devices, and not all were read. Give their number.</source>
        <translation>MFU 和每秒 token 数需要作业的设备数，而并非所有设备都已读取。请给出设备数。</translation>
    </message>
    <message>
        <source>MFU and tokens per second take the job to have the {0} devices that the capture states. If it has more, give their number.</source>
        <translation>MFU 和每秒 token 数按采集数据声明的 {0} 个设备计算。如果作业有更多设备，请给出设备数。</translation>
    </message>
    <message>
        <source>Nothing tells which collectives of {0} are the same runs as those of {1}. They stay on their wall clocks, and no waiting is worked out for them. Mark the steps, and capture the same ones on all hosts.</source>
        <translation>无法判断 {0} 的哪些集合通信与 {1} 的是同一次运行。它们仍按各自的系统时钟放置，也不计算等待时间。请标记各步，并在所有主机上采集相同的步。</translation>
    </message>
    <message>
        <source>Nsight Compute wrote only its messages here, and no table. Read them for the cause</source>
        <translation>Nsight Compute 在此只写了消息，没有表格。请查看这些消息了解原因</translation>
    </message>
    <message>
        <source>Per device: the selected time, or else its whole steps, or else the span of its ops</source>
        <translation>每个设备：所选时间；未选择时为其完整的步，再否则为其算子的时间跨度</translation>
    </message>
    <message>
        <source>Ridgeline did not write this file, or it has been changed since, so it is not replaced. Remove it, or choose another folder</source>
        <translation>此文件不是 Ridgeline 写的，或之后被修改过，因此不会被替换。请删除它，或另选文件夹</translation>
    </message>
    <message>
        <source>Run {0} does not show the wait between two steps, so the other&apos;s waits are left out too. Capture several steps.</source>
        <translation>运行 {0} 未显示两步之间的等待，因此另一次运行的等待也不计入。请采集多步。</translation>
    </message>
    <message>
        <source>Selected ops in A</source>
        <translation>A 中所选算子</translation>
    </message>
    <message>
        <source>Selected ops in B</source>
        <translation>B 中所选算子</translation>
    </message>
    <message>
        <source>Slice {0}, which comes before {1}, is missing, and so is all that it held.</source>
        <translation>位于 {1} 之前的分片 {0} 缺失，其中的全部内容也随之缺失。</translation>
    </message>
    <message>
        <source>Some of this time is unrecorded and no whole step is left, so there are no findings. Select a recorded range, or capture again.</source>
        <translation>这段时间有一部分未记录，且没有剩下完整的步，因此不给出诊断。请选择有记录的范围，或重新采集。</translation>
    </message>
    <message>
        <source>The TPU&apos;s own clock and the host-aligned one differ by over 1% on {0}, and the file does not say which is right. Times are host-aligned; the op table has both.</source>
        <translation>在 {0} 上，TPU 自身的时钟与对齐到主机的时钟相差超过 1%，而文件未说明哪个正确。时间以对齐到主机的为准；算子表中两者都有。</translation>
    </message>
    <message>
        <source>The capture cut it short or lost some of it, so it is left out of the median</source>
        <translation>采集将其截断或丢失了一部分，因此不计入中位数</translation>
    </message>
    <message>
        <source>The capture lasts {0} and has no device ops. A profiler may drop them all when there are too many: make a shorter capture, of a few steps.</source>
        <translation>采集长达 {0}，却没有设备算子。算子过多时分析器可能将其全部丢弃：请缩短采集，只含几步。</translation>
    </message>
    <message>
        <source>The capture that this is an excerpt of had lost data ({0}).</source>
        <translation>此片段的源采集数据丢失过数据（{0}）。</translation>
    </message>
    <message>
        <source>The column CC of {0} has &quot;{1}&quot;, which is no compute capability, so the roof may be unknown. A spreadsheet may have taken it for a date.</source>
        <translation>{0} 的 CC 列中有 &quot;{1}&quot;，这不是计算能力版本号，因此上限可能未知。电子表格可能把它当成了日期。</translation>
    </message>
    <message>
        <source>The profiler dropped events. Capture fewer steps. It said: {0}</source>
        <translation>分析器丢弃了事件。请少采集几步。它的消息是：{0}</translation>
    </message>
    <message>
        <source>The profiler&apos;s buffers overflowed on {0}. That time is unrecorded, and its steps are partial. Capture fewer steps.</source>
        <translation>{0} 上分析器的缓冲区已溢出。这段时间计为未记录，所在的步不完整。请少采集几步。</translation>
    </message>
    <message>
        <source>The total time by the TPU&apos;s own clock, where that differs from the host-aligned one by over 1%</source>
        <translation>按 TPU 自身时钟计的总时间，仅在与对齐到主机的时间相差超过 1% 时给出</translation>
    </message>
    <message>
        <source>Their change</source>
        <translation>其变化</translation>
    </message>
    <message>
        <source>These figures are of the whole steps. They leave out {0} of the captured time, which the budget and the op table have.</source>
        <translation>这些数字只统计完整的步，不含所采集时间的 {0}；时间构成和算子表包含这部分。</translation>
    </message>
    <message>
        <source>a device&apos;s time adds up to over 20 days, so its times are damaged</source>
        <translation>某个设备的时间总和超过 20 天，说明其时间已损坏</translation>
    </message>
    <message>
        <source>it holds {0}, which this excerpt may not replace or be mixed with. Choose a new folder</source>
        <translation>其中有 {0}，此片段不能替换它，也不能与它混在一起。请选择新文件夹</translation>
    </message>
    <message>
        <source>it is a link to a file that the archive lacks. Make the archive with `tar -h`</source>
        <translation>它是一个链接，而压缩包中没有其目标文件。请用 `tar -h` 创建压缩包</translation>
    </message>
    <message>
        <source>it is damaged in the archive. Copy that again</source>
        <translation>它在压缩包中已损坏。请重新复制压缩包</translation>
    </message>
    <message>
        <source>it must be a JSON object</source>
        <translation>它必须是 JSON 对象</translation>
    </message>
    <message>
        <source>it needs more memory than the {0} that is available</source>
        <translation>它需要的内存超过可用的 {0}</translation>
    </message>
    <message>
        <source>its devices&apos; time adds up to over 100 days, which is more than Ridgeline can sum. Open fewer hosts at once</source>
        <translation>其设备的时间总和超过 100 天，超出 Ridgeline 的求和范围。请一次少打开一些主机</translation>
    </message>
    <message>
        <source>not a regular file. Save it to one, or pipe a capture in and name it as -</source>
        <translation>不是普通文件。请先保存为文件，或通过管道传入并以 - 指代</translation>
    </message>
    <message>
        <source>the zip is packed by a method that is not supported, such as the Deflate64 that Windows uses for large files. Unpack it and open the run&apos;s folder</source>
        <translation>此 zip 的压缩方法不受支持，例如 Windows 用于大文件的 Deflate64。请解压后打开该运行的文件夹</translation>
    </message>
    <message>
        <source>this capture has only totals or collectives, so there is no excerpt to save</source>
        <translation>此采集数据只有汇总或集合通信，因此没有可保存的片段</translation>
    </message>
    <message>
        <source>this file is an input; choose another output file</source>
        <translation>此文件是输入文件；请另选输出文件</translation>
    </message>
    <message>
        <source>this is a capture, and is not replaced; choose another output file</source>
        <translation>这是采集文件，不会被替换；请另选输出文件</translation>
    </message>
    <message>
        <source>this is a terminal. Pipe a capture in, or name its file</source>
        <translation>这是终端。请通过管道传入采集数据，或给出文件名</translation>
    </message>
    <message>
        <source>{0} ends at byte {1}. What follows is left over from an older file, and is not read.</source>
        <translation>{0} 在第 {1} 字节处结束。其后是旧文件的残留，不予读取。</translation>
    </message>
    <message>
        <source>{0} is damaged for {1} from byte {2}. What lay there is lost, and its time unrecorded. Copy the file again.</source>
        <translation>{0} 从第 {2} 字节起有 {1} 损坏。该处内容已丢失，其时间计为未记录。请重新复制文件。</translation>
    </message>
    <message>
        <source>{0} is damaged in {3} places, first for {1} from byte {2}. What lay there is lost, and its time unrecorded. Copy the file again.</source>
        <translation>{0} 有 {3} 处损坏，第一处从第 {2} 字节起，长 {1}。这些内容已丢失，其时间计为未记录。请重新复制文件。</translation>
    </message>
    <message>
        <source>B lacks a host that is selected in A, so other hosts are compared with it.</source>
        <translation>B 缺少 A 中所选的某个主机，因此与之比较的是其他主机。</translation>
    </message>
    <message>
        <source>B lacks hosts or devices of A, though nothing shows it to be a smaller job. The missing ones may be the slowest.</source>
        <translation>B 缺少 A 的部分主机或设备，但没有迹象表明它是规模更小的作业。缺失的可能正是最慢的。</translation>
    </message>
    <message>
        <source>Kernels on {0} have 0 for their start or duration ({1}), so the profiler has lost their times. Capture again.</source>
        <translation>{0} 上有内核的开始时间或时长为 0（{1}），说明分析器丢失了它们的时间。请重新采集。</translation>
    </message>
    <message>
        <source>a rate in &quot;copy_gb_per_s&quot;</source>
        <translation>&quot;copy_gb_per_s&quot; 中的速率</translation>
    </message>
    <message>
        <source>a size in &quot;copy_gb_per_s&quot;</source>
        <translation>&quot;copy_gb_per_s&quot; 中的大小</translation>
    </message>
    <message>
        <source>line {0} ({1} is &quot;{2}&quot;)</source>
        <translation>第 {0} 行（{1} 为 &quot;{2}&quot;）</translation>
    </message>
    <message>
        <source>the profiler made this folder, but it has no capture that can be read. The job may have been killed, or Ascend&apos;s data not exported: `msprof --export=on --type=text`</source>
        <translation>分析器创建了此文件夹，但其中没有可读的采集数据。作业可能已被终止，或昇腾的数据尚未导出：`msprof --export=on --type=text`</translation>
    </message>
    <message>
        <source>the table&apos;s header is cut short, has no column for &quot;{0}&quot;, or is not split into columns by commas, semicolons or tabs</source>
        <translation>表头被截断、缺少 &quot;{0}&quot; 列，或未用逗号、分号或制表符分列</translation>
    </message>
    <message>
        <source>{0} has a spreadsheet&apos;s error in place of a value, which is then unknown: {1}.</source>
        <translation>{0} 中有电子表格的错误值，相应的值因此未知：{1}。</translation>
    </message>
    <message>
        <source>{0} has no whole step to compare</source>
        <translation>{0} 没有可供对比的完整步</translation>
    </message>
    <message>
        <source>{0} is another capture than the XSpace of its name, which is shown. Open it by its path.</source>
        <translation>{0} 与同名的 XSpace 不是同一次采集，当前显示的是后者。请按路径打开它。</translation>
    </message>
    <message>
        <source> in {0}</source>
        <translation>（{0}）</translation>
    </message>
    <message>
        <source>Decided by</source>
        <translation>判定依据</translation>
    </message>
    <message>
        <source>It takes {0} of the op time: {1} in {2}.</source>
        <translation>它占算子时间的 {0}：共 {1}，{2}。</translation>
    </message>
    <message>
        <source>Its name</source>
        <translation>它的名称</translation>
    </message>
    <message>
        <source>Nothing: work on a device is compute unless something says otherwise</source>
        <translation>无：没有其他依据时，设备上的工作算作计算</translation>
    </message>
    <message>
        <source>Nsight Compute says, for a gain of {0}%: {1}</source>
        <translation>Nsight Compute 建议（可提升 {0}%）：{1}</translation>
    </message>
    <message>
        <source>Nsight Compute says: {0}</source>
        <translation>Nsight Compute 建议：{0}</translation>
    </message>
    <message>
        <source>Operation</source>
        <translation>运算</translation>
    </message>
    <message>
        <source>Ops that your rules apply to: {0}.</source>
        <translation>应用了你的规则的算子：{0} 个。</translation>
    </message>
    <message>
        <source>Peaks {0}</source>
        <translation>峰值{0}</translation>
    </message>
    <message>
        <source>The framework&apos;s op that launched it</source>
        <translation>下发它的框架算子</translation>
    </message>
    <message>
        <source>The profiler&apos;s own label</source>
        <translation>分析器自己的标注</translation>
    </message>
    <message>
        <source>What it is</source>
        <translation>它是什么</translation>
    </message>
    <message>
        <source>Your rule</source>
        <translation>你的规则</translation>
    </message>
    <message>
        <source>achieved</source>
        <translation>实测</translation>
    </message>
    <message>
        <source>idle time</source>
        <translation>空闲时间</translation>
    </message>
    <message>
        <source>lacks {0}</source>
        <translation>缺少 {0}</translation>
    </message>
    <message>
        <source>lacks {0}; has {1}</source>
        <translation>缺少 {0}；已有 {1}</translation>
    </message>
    <message>
        <source>line</source>
        <translation>行</translation>
    </message>
    <message>
        <source>not an op rules file: {0}</source>
        <translation>不是算子规则文件：{0}</translation>
    </message>
    <message>
        <source>not {0}: it is over 16 MiB</source>
        <translation>不是{0}：它超过 16 MiB</translation>
    </message>
    <message>
        <source>occupancy</source>
        <translation>占用率</translation>
    </message>
    <message>
        <source>registers</source>
        <translation>寄存器</translation>
    </message>
    <message>
        <source>rule {0}: {1}</source>
        <translation>规则 {0}：{1}</translation>
    </message>
    <message>
        <source>unrecorded time</source>
        <translation>未记录的时间</translation>
    </message>
    <message>
        <source>{0} of {1} in use at {2}</source>
        <translation>{2} 时已用 {0}（共 {1}）</translation>
    </message>
    <message>
        <source>&quot;precision&quot; must be text, such as &quot;{0}&quot;</source>
        <translation>“precision”必须是文本，例如“{0}”</translation>
    </message>
    <message>
        <source>already launched</source>
        <translation>已下发</translation>
    </message>
    <message>
        <source>filtered out</source>
        <translation>已筛除</translation>
    </message>
    <message>
        <source>other host work</source>
        <translation>其他主机工作</translation>
    </message>
    <message>
        <source>These rules match no op: {0}. A pattern is a regular expression in which case counts, and a module must be named exactly.</source>
        <translation>这些规则没有匹配任何算子：{0}。模式是区分大小写的正则表达式，模块名必须完全一致。</translation>
    </message>
    <message>
        <source>A trace of a graph&apos;s capture is passed over. {0}.</source>
        <translation>已跳过一份图捕获的跟踪文件。{0}。</translation>
    </message>
    <message>
        <source>Batch</source>
        <translation>批大小</translation>
    </message>
    <message>
        <source>Bubble</source>
        <translation>气泡</translation>
    </message>
    <message>
        <source>By the library&apos;s own times, collectives wait for devices that the capture lacks for {0}.</source>
        <translation>按通信库自己的计时，集合通信等待未采集设备的时间为 {0}。</translation>
    </message>
    <message>
        <source>Collectives wait for other devices</source>
        <translation>集合通信在等待其他设备</translation>
    </message>
    <message>
        <source>Decode batch</source>
        <translation>解码批大小</translation>
    </message>
    <message>
        <source>Decode step</source>
        <translation>解码步</translation>
    </message>
    <message>
        <source>Decode steps</source>
        <translation>解码步数</translation>
    </message>
    <message>
        <source>For {0} of the op time the FLOPs and bytes are upper bounds, since the capture does not tell padding or unread parts from work. Those ops may be further from the roof.</source>
        <translation>{0} 的算子时间，其 FLOPs 和字节数只是上界，因为采集无法区分填充、未读取的部分与实际工作。这些算子离性能上限可能更远。</translation>
    </message>
    <message>
        <source>Its new tokens</source>
        <translation>其新 token 数</translation>
    </message>
    <message>
        <source>Its requests</source>
        <translation>其请求数</translation>
    </message>
    <message>
        <source>Its stages of the pipeline, where the schedule&apos;s annotations tell</source>
        <translation>它在流水线中的阶段（若调度的标注有记录）</translation>
    </message>
    <message>
        <source>Mixed batch</source>
        <translation>混合批大小</translation>
    </message>
    <message>
        <source>Mixed step</source>
        <translation>混合步</translation>
    </message>
    <message>
        <source>Mixed steps</source>
        <translation>混合步数</translation>
    </message>
    <message>
        <source>Mixed tokens</source>
        <translation>混合 token 数</translation>
    </message>
    <message>
        <source>New tokens in a step, as a mean</source>
        <translation>每步新 token 数的均值</translation>
    </message>
    <message>
        <source>No device is blamed for {0} of the waiting: it is in the first collective, for ranks whose profilers started later.</source>
        <translation>等待中有 {0} 不归咎于任何设备：它发生在第一次集合通信，等的是较晚启动分析器的 rank。</translation>
    </message>
    <message>
        <source>Of its time</source>
        <translation>占其时间</translation>
    </message>
    <message>
        <source>Only one run has {0} steps, so those are not compared.</source>
        <translation>只有一次运行含{0}步，因此不比较这些步。</translation>
    </message>
    <message>
        <source>Pipeline bubble</source>
        <translation>流水线气泡</translation>
    </message>
    <message>
        <source>Prefill batch</source>
        <translation>预填充批大小</translation>
    </message>
    <message>
        <source>Prefill step</source>
        <translation>预填充步</translation>
    </message>
    <message>
        <source>Prefill steps</source>
        <translation>预填充步数</translation>
    </message>
    <message>
        <source>Prefill tokens</source>
        <translation>预填充 token 数</translation>
    </message>
    <message>
        <source>Replayed kernels have their operators, shapes and scopes from the trace of their graphs&apos; capture.</source>
        <translation>重放内核的算子、形状和作用域来自其图捕获的跟踪文件。</translation>
    </message>
    <message>
        <source>Requests in a step, as a mean</source>
        <translation>每步请求数的均值</translation>
    </message>
    <message>
        <source>Some peak rates are unknown, and so is their utilisation. Choose the hardware, or give a hardware file.</source>
        <translation>部分峰值速率未知，其利用率也未知。请选择硬件，或提供硬件文件。</translation>
    </message>
    <message>
        <source>Stage</source>
        <translation>服务阶段</translation>
    </message>
    <message>
        <source>The bubble&apos;s share of the device&apos;s window</source>
        <translation>气泡占该设备窗口的比例</translation>
    </message>
    <message>
        <source>The capture does not tell the memory&apos;s bandwidth, so ops have no roof. Choose the hardware, or give a hardware file.</source>
        <translation>采集未给出内存带宽，因此算子没有性能上限。请选择硬件，或提供硬件文件。</translation>
    </message>
    <message>
        <source>The median of a step&apos;s length over its tokens</source>
        <translation>每步耗时除以其 token 数的中位数</translation>
    </message>
    <message>
        <source>The median over all devices&apos; whole steps, unless they are of several stages</source>
        <translation>所有设备完整步的中位数；步分属多个服务阶段时不给出</translation>
    </message>
    <message>
        <source>The median. In decode, that is how long each request waits for its next token</source>
        <translation>中位数。解码时，即每个请求等待下一个 token 的时间</translation>
    </message>
    <message>
        <source>The runs have no stage in common</source>
        <translation>两次运行没有共同的服务阶段</translation>
    </message>
    <message>
        <source>The {0} batches of B are {1} times as large as those of A, so the steps do not hold the same work.</source>
        <translation>B 的{0}批大小是 A 的 {1} 倍，因此两者的步所含工作不同。</translation>
    </message>
    <message>
        <source>These means are over steps of several stages. Select prefill or decode to see one alone.</source>
        <translation>这些均值涵盖多个服务阶段的步。选择预填充或解码可单独查看。</translation>
    </message>
    <message>
        <source>Tokens</source>
        <translation>token 数</translation>
    </message>
    <message>
        <source>Waiting in sends and receives for another stage of a pipeline, with no compute beside it</source>
        <translation>在发送和接收中等待流水线的另一阶段，且同时没有计算</translation>
    </message>
    <message>
        <source>What a server&apos;s iteration works on: prompts, next tokens or both</source>
        <translation>服务的一次迭代处理的内容：提示词、下一个 token，或两者兼有</translation>
    </message>
    <message>
        <source>XLA launched its kernels one by one while it was profiled, where it would replay graphs. The gaps between them may not exist in the real job. Capture with --xla_enable_command_buffers_during_profiling in XLA_FLAGS.</source>
        <translation>XLA 在被采集时逐个启动内核，而平时会重放图。内核之间的间隙在实际作业中可能不存在。请在 XLA_FLAGS 中加入 --xla_enable_command_buffers_during_profiling 后采集。</translation>
    </message>
    <message>
        <source>its shapes, which give an upper bound</source>
        <translation>其形状（仅为上界）</translation>
    </message>
    <message>
        <source>waits for {0} of its time</source>
        <translation>其 {0} 的时间在等待</translation>
    </message>
    <message>
        <source>{0} of the {1} graph replays of {2} fit no captured graph for sure, so their kernels have no operators or shapes. Trace the capture of the same model and batch sizes.</source>
        <translation>{2} 的 {1} 次图重放中有 {0} 次无法确定对应哪个捕获的图，因此其内核没有算子和形状。请跟踪相同模型和批大小的图捕获。</translation>
    </message>
    <message>
        <source>{0} ran on Apple&apos;s GPU, whose work PyTorch&apos;s profiler does not record. The host&apos;s threads show only how long it took to queue. Use torch.mps.profiler with Instruments.</source>
        <translation>{0} 在 Apple GPU 上运行，PyTorch 分析器不记录其工作。主机线程只显示入队耗时。请用 torch.mps.profiler 配合 Instruments。</translation>
    </message>
    <message>
        <source>{0}. Select that stage for its details.</source>
        <translation>{0}。选择该服务阶段可查看详情。</translation>
    </message>
    <message>
        <source>Pipeline stage</source>
        <translation>流水线阶段</translation>
    </message>
    <message>
        <source>decode</source>
        <translation>解码</translation>
    </message>
    <message>
        <source>mixed</source>
        <translation>混合</translation>
    </message>
    <message>
        <source>prefill</source>
        <translation>预填充</translation>
    </message>
    <message>
        <source>stage</source>
        <translation>服务阶段</translation>
    </message>
    <message>
        <source>{0} runs of ops under 10 µs take {1}.</source>
        <translation>短于 10 µs 的算子共执行 {0} 次，耗时 {1}。</translation>
    </message>
    <message>
        <source>Gradients are accumulated, so a step is {0} micro-batches and their update.</source>
        <translation>梯度是累积的，因此一步是 {0} 个微批次及其更新。</translation>
    </message>
    <message>
        <source>Mixed step ÷ tokens</source>
        <translation>混合步 ÷ token 数</translation>
    </message>
    <message>
        <source>Prefill step ÷ tokens</source>
        <translation>预填充步 ÷ token 数</translation>
    </message>
    <message>
        <source>Sends and receives wait for the other side for {0}. That is a pipeline&apos;s bubble or a late neighbour, not the links&apos; speed.</source>
        <translation>发送和接收等待对方 {0}。这是流水线的气泡或迟到的相邻设备，与链路速度无关。</translation>
    </message>
    <message>
        <source>Sends and receives wait for the other side</source>
        <translation>发送和接收在等待对方</translation>
    </message>
    <message>
        <source>90th percentile</source>
        <translation>第 90 百分位</translation>
    </message>
    <message>
        <source>99th percentile</source>
        <translation>第 99 百分位</translation>
    </message>
    <message>
        <source>Activity</source>
        <translation>活动</translation>
    </message>
    <message>
        <source>Ask in SQL, of single events, their launches and every view</source>
        <translation>用 SQL 查询单个事件、它们的下发以及每个视图</translation>
    </message>
    <message>
        <source>Calls</source>
        <translation>调用次数</translation>
    </message>
    <message>
        <source>Columns</source>
        <translation>列</translation>
    </message>
    <message>
        <source>Count them by length instead</source>
        <translation>改为按时长计数</translation>
    </message>
    <message>
        <source>Device idle</source>
        <translation>设备空闲</translation>
    </message>
    <message>
        <source>Executions</source>
        <translation>各次执行</translation>
    </message>
    <message>
        <source>Host profile</source>
        <translation>主机分析</translation>
    </message>
    <message>
        <source>Idle with callees</source>
        <translation>含被调用者的空闲</translation>
    </message>
    <message>
        <source>In .item()</source>
        <translation>.item() 期间</translation>
    </message>
    <message>
        <source>In compilation</source>
        <translation>编译期间</translation>
    </message>
    <message>
        <source>In data loading</source>
        <translation>数据加载期间</translation>
    </message>
    <message>
        <source>In garbage collection</source>
        <translation>垃圾回收期间</translation>
    </message>
    <message>
        <source>In no listed function</source>
        <translation>不在所列函数中</translation>
    </message>
    <message>
        <source>Less the events within it on its lane</source>
        <translation>减去同一轨道上位于其中的事件</translation>
    </message>
    <message>
        <source>List the 10,000 longest, longest first</source>
        <translation>列出最长的 10,000 个，最长的在前</translation>
    </message>
    <message>
        <source>List them by start instead</source>
        <translation>改为按开始时间列出</translation>
    </message>
    <message>
        <source>Longest first</source>
        <translation>最长的在前</translation>
    </message>
    <message>
        <source>Of its first event</source>
        <translation>其第一个事件的编号</translation>
    </message>
    <message>
        <source>Only the events of this name, or of the ops that have it</source>
        <translation>只保留此名称的事件，或此名称算子的事件</translation>
    </message>
    <message>
        <source>Only the lanes of this name, as info lists them</source>
        <translation>只保留此名称的轨道，名称同内容视图所列</translation>
    </message>
    <message>
        <source>Only {0} rows are listed. Narrow the selection for the others.</source>
        <translation>只列出了 {0} 行。要查看其余的行，请缩小所选范围。</translation>
    </message>
    <message>
        <source>Outliers</source>
        <translation>离群次数</translation>
    </message>
    <message>
        <source>Own code</source>
        <translation>自己的代码</translation>
    </message>
    <message>
        <source>Parent</source>
        <translation>父事件</translation>
    </message>
    <message>
        <source>SQL</source>
        <translation>SQL</translation>
    </message>
    <message>
        <source>Show each function&apos;s callers under it</source>
        <translation>在每个函数下显示其调用者</translation>
    </message>
    <message>
        <source>Show each thread&apos;s tree of calls</source>
        <translation>显示每个线程的调用树</translation>
    </message>
    <message>
        <source>Single events of devices and host threads</source>
        <translation>设备和主机线程的单个事件</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表</translation>
    </message>
    <message>
        <source>That the device is in when the event starts</source>
        <translation>事件开始时设备所处的步</translation>
    </message>
    <message>
        <source>The filter on ops does not apply to the host&apos;s functions.</source>
        <translation>算子筛选不适用于主机函数。</translation>
    </message>
    <message>
        <source>The host was in</source>
        <translation>主机当时位于</translation>
    </message>
    <message>
        <source>The host&apos;s time in it, less what it calls</source>
        <translation>主机在其中的时间，减去它调用的函数</translation>
    </message>
    <message>
        <source>The host&apos;s time in it, with all that it calls</source>
        <translation>主机在其中的时间，包括它调用的所有函数</translation>
    </message>
    <message>
        <source>The rows that are left out were counted only up to {0}.</source>
        <translation>未列出的行只计数到 {0}。</translation>
    </message>
    <message>
        <source>The same, with all that it calls</source>
        <translation>同上，包括它调用的所有函数</translation>
    </message>
    <message>
        <source>This op also runs kernels on another stream, or between those of other ops. These lengths leave them out.</source>
        <translation>此算子还在另一条流上，或在其他算子的内核之间运行内核。这些时长不包括它们。</translation>
    </message>
    <message>
        <source>Time by Python function, operator and annotation, with the devices&apos; idle time meanwhile</source>
        <translation>按 Python 函数、算子和标注统计的时间，以及其间设备的空闲时间</translation>
    </message>
    <message>
        <source>To under</source>
        <translation>至（不含）</translation>
    </message>
    <message>
        <source>Your code</source>
        <translation>你的代码</translation>
    </message>
    <message>
        <source>all ops of this family</source>
        <translation>此算子族的所有算子</translation>
    </message>
    <message>
        <source>data loading</source>
        <translation>数据加载</translation>
    </message>
    <message>
        <source>garbage collection</source>
        <translation>垃圾回收</translation>
    </message>
    <message>
        <source>give a statement, such as SELECT name, self_ps FROM ops</source>
        <translation>请给出一条语句，例如 SELECT name, self_ps FROM ops</translation>
    </message>
    <message>
        <source>give one statement at a time</source>
        <translation>一次只能给出一条语句</translation>
    </message>
    <message>
        <source>no lane &quot;{0}&quot; in this capture; it has {1}</source>
        <translation>此采集中没有轨道“{0}”；它有 {1}</translation>
    </message>
    <message>
        <source>only SELECT is allowed: nothing can be written, attached or loaded</source>
        <translation>只允许 SELECT：不能写入、附加或加载任何内容</translation>
    </message>
    <message>
        <source>the capture has too many events to look them up by name</source>
        <translation>该采集的事件太多，无法按名称查找</translation>
    </message>
    <message>
        <source>the statement has a NUL character</source>
        <translation>语句中含有 NUL 字符</translation>
    </message>
    <message>
        <source>the statement took over {0} s. Narrow it by id, lane, time, name or op</source>
        <translation>语句耗时超过 {0} 秒。请按 id、轨道、时间、名称或算子缩小范围</translation>
    </message>
    <message>
        <source>{0}() takes a number from 0 to {1} as its second argument</source>
        <translation>{0}() 的第二个参数须是 0 到 {1} 之间的数</translation>
    </message>
    <message>
        <source>{0}() takes numbers, and got text</source>
        <translation>{0}() 需要数字，却得到了文本</translation>
    </message>
    <message>
        <source>{0}, at line {1}, column {2}</source>
        <translation>{0}，位于第 {1} 行第 {2} 列</translation>
    </message>
    <message>
        <source>An op&apos;s or kernel&apos;s executions: percentiles, histogram and outliers</source>
        <translation>一个算子或内核的各次执行：百分位、直方图和离群值</translation>
    </message>
    <message>
        <source>An op, a kernel or a family (default: the longest kernel or op)</source>
        <translation>算子、内核或算子族（默认：最长的内核或算子）</translation>
    </message>
    <message>
        <source>Device waited</source>
        <translation>设备等待</translation>
    </message>
    <message>
        <source>No device has any of the selected time. The capture runs from {0} to {1}.</source>
        <translation>没有任何设备包含所选的时间。该采集从 {0} 持续到 {1}。</translation>
    </message>
    <message>
        <source>The part of the idle time in which the device&apos;s next work was not yet launched</source>
        <translation>空闲时间中设备的下一项工作尚未下发的部分</translation>
    </message>
    <message>
        <source>Those that are over five spreads, and over 10%, longer than their op&apos;s median</source>
        <translation>比所属算子的中位数长出五倍离散度以上且超过 10% 的执行</translation>
    </message>
    <message>
        <source>With callees</source>
        <translation>含被调用者</translation>
    </message>
    <message>
        <source>choose --histogram or --over-time</source>
        <translation>请选择 --histogram 或 --over-time 之一</translation>
    </message>
    <message>
        <source>choose --top-down or --bottom-up</source>
        <translation>请选择 --top-down 或 --bottom-up 之一</translation>
    </message>
    <message>
        <source>no event or op is named &quot;{0}&quot;; for a part of a name, use --match</source>
        <translation>没有名为“{0}”的事件或算子；按名称的一部分查找请用 --match</translation>
    </message>
    <message>
        <source>no op, kernel or family &quot;{0}&quot; ran in the selection</source>
        <translation>所选范围内没有运行过名为“{0}”的算子、内核或算子族</translation>
    </message>
    <message>
        <source>write the values into the statement: it takes no parameters</source>
        <translation>请把值写入语句：它不接受参数</translation>
    </message>
    <message>
        <source>(other host time)</source>
        <translation>（其他主机时间）</translation>
    </message>
    <message>
        <source>(untraced host code)</source>
        <translation>（未跟踪的主机代码）</translation>
    </message>
    <message>
        <source>A capture with Python stacks would name the untraced code.</source>
        <translation>带 Python 调用栈的采集可以指出未跟踪的代码。</translation>
    </message>
    <message>
        <source>A larger batch gives each op more work.</source>
        <translation>增大批大小，让每个算子处理更多数据。</translation>
    </message>
    <message>
        <source>A larger batch or model will not fit. To make room, free or donate inputs, or shard further.</source>
        <translation>更大的批次或模型将放不下。要腾出空间，可释放或捐出（donate）输入，或进一步分片。</translation>
    </message>
    <message>
        <source>A mean per whole step and device. The rows add up to the step</source>
        <translation>每个完整步和设备的平均值。各行之和等于一步</translation>
    </message>
    <message>
        <source>A step runs many small programs, with the host in between: put it in one jax.jit.</source>
        <translation>一步中运行了许多小程序，其间穿插主机工作：请把整步放进一个 jax.jit。</translation>
    </message>
    <message>
        <source>Attention is not fused</source>
        <translation>注意力未融合</translation>
    </message>
    <message>
        <source>Attention runs as a matmul, a softmax and a matmul, with its scores in memory between them. The ops that a fused kernel would not need take {0}.</source>
        <translation>注意力以矩阵乘、softmax、矩阵乘的形式运行，其间分数存放在内存中。融合内核不需要的那些算子耗时 {0}。</translation>
    </message>
    <message>
        <source>Bottleneck then</source>
        <translation>之后的瓶颈</translation>
    </message>
    <message>
        <source>Bring into the graphs what is still launched op by op, and use kernels that do several ops at once.</source>
        <translation>把仍逐个下发的算子纳入图中，并使用一次完成多个算子的内核。</translation>
    </message>
    <message>
        <source>By inference</source>
        <translation>由推断得出</translation>
    </message>
    <message>
        <source>By itself this wins next to nothing. The bottleneck is {0}.</source>
        <translation>仅此一项几乎没有收益。瓶颈是{0}。</translation>
    </message>
    <message>
        <source>Call jax.nn.dot_product_attention with a fused implementation, or use a Pallas kernel.</source>
        <translation>调用 jax.nn.dot_product_attention 的融合实现，或使用 Pallas 内核。</translation>
    </message>
    <message>
        <source>Call torch.nn.functional.scaled_dot_product_attention, and check that the mask and type let it choose a fused kernel.</source>
        <translation>调用 torch.nn.functional.scaled_dot_product_attention，并确认掩码和类型允许它选择融合内核。</translation>
    </message>
    <message>
        <source>Call torch_npu.npu_fusion_attention.</source>
        <translation>调用 torch_npu.npu_fusion_attention。</translation>
    </message>
    <message>
        <source>Check xla_tpu_enable_async_collective_fusion and xla_tpu_overlap_compute_collective_tc in LIBTPU_INIT_ARGS.</source>
        <translation>检查 LIBTPU_INIT_ARGS 中的 xla_tpu_enable_async_collective_fusion 和 xla_tpu_overlap_compute_collective_tc。</translation>
    </message>
    <message>
        <source>Compile the step with tf.function(jit_compile=True), and run several in one call (steps_per_execution).</source>
        <translation>用 tf.function(jit_compile=True) 编译整步，并在一次调用中运行多步（steps_per_execution）。</translation>
    </message>
    <message>
        <source>Compile the step with tf.function(jit_compile=True), so that XLA fuses them.</source>
        <translation>用 tf.function(jit_compile=True) 编译整步，让 XLA 融合它们。</translation>
    </message>
    <message>
        <source>Critical path</source>
        <translation>关键路径</translation>
    </message>
    <message>
        <source>Do not call empty_cache(), and set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True.</source>
        <translation>不要调用 empty_cache()，并设置 PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True。</translation>
    </message>
    <message>
        <source>Every op runs at its roof</source>
        <translation>每个算子都达到其上限</translation>
    </message>
    <message>
        <source>For few input channels, fold pixels into channels (space to depth).</source>
        <translation>输入通道很少时，把像素折叠进通道（空间转深度）。</translation>
    </message>
    <message>
        <source>Forecast</source>
        <translation>预测</translation>
    </message>
    <message>
        <source>From the start of the step</source>
        <translation>从该步开始算起</translation>
    </message>
    <message>
        <source>Fuse neighbouring ops with torch.compile.</source>
        <translation>用 torch.compile 融合相邻算子。</translation>
    </message>
    <message>
        <source>Give each one more work with a larger batch, or merge those that share an input.</source>
        <translation>用更大的批次让每个算子有更多工作，或合并共享输入的算子。</translation>
    </message>
    <message>
        <source>Give the convolutions their channels last.</source>
        <translation>让卷积使用 channels_last（NHWC）布局。</translation>
    </message>
    <message>
        <source>Idle for an unknown cause</source>
        <translation>原因不明的空闲</translation>
    </message>
    <message>
        <source>If a long gap lies within one wait, the awaited work has not reached this device: look there on the timeline at the runtime&apos;s threads and the other devices.</source>
        <translation>如果一段长间隙位于一次等待之内，说明所等的工作尚未到达此设备：请在时间线上查看运行时的线程和其他设备。</translation>
    </message>
    <message>
        <source>If it fetches results every step (.item(), print, np.asarray), launch the next step first and log less often.</source>
        <translation>如果每步都取回结果（.item()、print、np.asarray），请先下发下一步，并降低日志频率。</translation>
    </message>
    <message>
        <source>In a pipeline, also use more micro-batches, or an interleaved or zero-bubble schedule.</source>
        <translation>在流水线中，还可使用更多微批次，或交错式、零气泡调度。</translation>
    </message>
    <message>
        <source>It may win from {0} to {1}: {2}.</source>
        <translation>收益可能在 {0} 到 {1} 之间：{2}。</translation>
    </message>
    <message>
        <source>Keep shapes the same from step to step, and leave memory to spare.</source>
        <translation>保持各步形状一致，并留出富余内存。</translation>
    </message>
    <message>
        <source>Keep tensors in one layout and one type along the model, or compile it so that these fuse into their neighbours.</source>
        <translation>让张量在整个模型中保持同一布局和类型，或编译模型使其融合进相邻算子。</translation>
    </message>
    <message>
        <source>Keep the activations in bf16, if the model&apos;s accuracy permits.</source>
        <translation>若模型精度允许，让激活值保持 bf16。</translation>
    </message>
    <message>
        <source>Largest win</source>
        <translation>最大收益</translation>
    </message>
    <message>
        <source>Launch latency</source>
        <translation>下发延迟</translation>
    </message>
    <message>
        <source>Least win</source>
        <translation>最小收益</translation>
    </message>
    <message>
        <source>Let FSDP prefetch forward and backward, and wrap units of even size.</source>
        <translation>让 FSDP 在前向和反向中预取，并使包装单元大小均匀。</translation>
    </message>
    <message>
        <source>Let XLA replay its kernels as a graph (xla_gpu_enable_command_buffer).</source>
        <translation>让 XLA 以图的形式重放内核（xla_gpu_enable_command_buffer）。</translation>
    </message>
    <message>
        <source>Let the library tune the convolutions (torch.backends.cudnn.benchmark).</source>
        <translation>让库对卷积自动调优（torch.backends.cudnn.benchmark）。</translation>
    </message>
    <message>
        <source>Let the matmuls be tuned (torch.compile&apos;s max-autotune, or TunableOp).</source>
        <translation>对矩阵乘自动调优（torch.compile 的 max-autotune，或 TunableOp）。</translation>
    </message>
    <message>
        <source>Let the server replay CUDA graphs for this batch size: do not enforce eager mode.</source>
        <translation>让推理服务对此批大小重放 CUDA 图：不要强制使用 eager 模式。</translation>
    </message>
    <message>
        <source>Let the server schedule the next batch while this one runs.</source>
        <translation>让推理服务在当前批次运行时调度下一批。</translation>
    </message>
    <message>
        <source>Links are twice as fast</source>
        <translation>链路带宽加倍</translation>
    </message>
    <message>
        <source>Look for graph breaks around them (TORCH_LOGS=graph_breaks), or write one kernel for the chain.</source>
        <translation>查找它们附近的图中断（TORCH_LOGS=graph_breaks），或为整条链编写一个内核。</translation>
    </message>
    <message>
        <source>Look in HLO graph for costly work that is fused around them.</source>
        <translation>在 HLO 图中查找融合在它们周围的高开销工作。</translation>
    </message>
    <message>
        <source>Make widths and channels multiples of the matrix unit&apos;s side: 128, or 256 from v6e on.</source>
        <translation>让宽度和通道数是矩阵单元边长的倍数：128，v6e 起为 256。</translation>
    </message>
    <message>
        <source>Median step</source>
        <translation>步时中位数</translation>
    </message>
    <message>
        <source>Medians of</source>
        <translation>中位数基于</translation>
    </message>
    <message>
        <source>More requests in a batch give each op more work.</source>
        <translation>增加每批的请求数，让每个算子处理更多数据。</translation>
    </message>
    <message>
        <source>No change was given, so this is the capture replayed as it is. Try --scale kind:communication=0.</source>
        <translation>未给出任何更改，因此这是按原样重放的采集。可试试 --scale kind:communication=0。</translation>
    </message>
    <message>
        <source>No rank is slower than the middle one</source>
        <translation>没有哪个 rank 比居中的那个更慢</translation>
    </message>
    <message>
        <source>Of the step</source>
        <translation>占一步</translation>
    </message>
    <message>
        <source>Offload them to the SparseCores (xla_tpu_enable_sparse_core_collective_offload_all_gather, _all_reduce and _reduce_scatter in LIBTPU_INIT_ARGS), and not to async collective fusion as well.</source>
        <translation>把它们卸载到 SparseCore（LIBTPU_INIT_ARGS 中的 xla_tpu_enable_sparse_core_collective_offload_all_gather、_all_reduce 和 _reduce_scatter），不要同时启用异步集合通信融合。</translation>
    </message>
    <message>
        <source>On the host</source>
        <translation>在主机上</translation>
    </message>
    <message>
        <source>On the path</source>
        <translation>关键路径上</translation>
    </message>
    <message>
        <source>Only the weights&apos; master copy and the optimizer&apos;s state need f32.</source>
        <translation>只有权重的主副本和优化器状态需要 f32。</translation>
    </message>
    <message>
        <source>Ops other than communication</source>
        <translation>通信以外的算子</translation>
    </message>
    <message>
        <source>Or call torch.npu.set_compile_mode(jit_compile=False).</source>
        <translation>或调用 torch.npu.set_compile_mode(jit_compile=False)。</translation>
    </message>
    <message>
        <source>Or recompute activations, or keep the optimizer&apos;s moments in bf16.</source>
        <translation>或重计算激活值，或用 bf16 保存优化器的一阶、二阶矩。</translation>
    </message>
    <message>
        <source>Pauses between ops</source>
        <translation>算子之间的停顿</translation>
    </message>
    <message>
        <source>Per device, with its wait for the next</source>
        <translation>每个设备，含等待下一步的时间</translation>
    </message>
    <message>
        <source>Predicted</source>
        <translation>预测值</translation>
    </message>
    <message>
        <source>Prepare the next batches and send them to the device while a step runs.</source>
        <translation>在一步运行时准备后续批次并送到设备。</translation>
    </message>
    <message>
        <source>Put the whole step in one jax.jit, so that XLA can fuse more.</source>
        <translation>把整步放进一个 jax.jit，让 XLA 融合更多。</translation>
    </message>
    <message>
        <source>Put the whole step in one jax.jit.</source>
        <translation>把整步放进一个 jax.jit。</translation>
    </message>
    <message>
        <source>Raise the DataLoader&apos;s num_workers and prefetch_factor, or make each sample cheaper to read.</source>
        <translation>提高 DataLoader 的 num_workers 和 prefetch_factor，或降低读取每个样本的开销。</translation>
    </message>
    <message>
        <source>Recording Python stacks slows the host, so check against a capture without them.</source>
        <translation>记录 Python 调用栈会拖慢主机，请与不带调用栈的采集对照。</translation>
    </message>
    <message>
        <source>Relative</source>
        <translation>相对值</translation>
    </message>
    <message>
        <source>Remove .contiguous(), .to() and cat where you can.</source>
        <translation>尽量去掉 .contiguous()、.to() 和 cat。</translation>
    </message>
    <message>
        <source>Replay the step as CUDA graphs, as torch.compile(mode=&quot;reduce-overhead&quot;) does.</source>
        <translation>用 CUDA 图重放整步，例如使用 torch.compile(mode=&quot;reduce-overhead&quot;)。</translation>
    </message>
    <message>
        <source>Run a few steps before the profiler starts, or select a later part. The other findings may look different then.</source>
        <translation>先运行几步再启动分析器，或选择靠后的部分。届时其他诊断可能不同。</translation>
    </message>
    <message>
        <source>Run several steps in one call, with lax.scan.</source>
        <translation>用 lax.scan 在一次调用中运行多步。</translation>
    </message>
    <message>
        <source>Send less, in a narrower type or by another sharding, or give each device more work.</source>
        <translation>用更窄的类型或另一种分片减少发送量，或让每个设备做更多工作。</translation>
    </message>
    <message>
        <source>Set pin_memory=True, and copy with non_blocking=True.</source>
        <translation>设置 pin_memory=True，并用 non_blocking=True 拷贝。</translation>
    </message>
    <message>
        <source>Set xla_gpu_enable_latency_hiding_scheduler, and raise the all-reduce and all-gather combine thresholds.</source>
        <translation>设置 xla_gpu_enable_latency_hiding_scheduler，并提高 all-reduce 和 all-gather 的合并阈值。</translation>
    </message>
    <message>
        <source>Signals between streams</source>
        <translation>流之间的信号</translation>
    </message>
    <message>
        <source>Start the capture after warm-up. If it compiles again later, a shape or a constant is changing: pad to a few fixed shapes.</source>
        <translation>在预热之后开始采集。如果之后再次编译，说明某个形状或常量在变化：请填充到少数几种固定形状。</translation>
    </message>
    <message>
        <source>Start them earlier with async_op=True, and wait only where the result is needed.</source>
        <translation>用 async_op=True 更早启动它们，只在需要结果处等待。</translation>
    </message>
    <message>
        <source>TORCH_LOGS=recompiles names the cause.</source>
        <translation>TORCH_LOGS=recompiles 会指出原因。</translation>
    </message>
    <message>
        <source>Take work off the device that waits least.</source>
        <translation>给等待最少的设备减负。</translation>
    </message>
    <message>
        <source>The DataLoader runs on the main thread: give it workers (num_workers).</source>
        <translation>DataLoader 运行在主线程上：给它分配工作进程（num_workers）。</translation>
    </message>
    <message>
        <source>The bottleneck would then be {0}.</source>
        <translation>之后的瓶颈将是{0}。</translation>
    </message>
    <message>
        <source>The capture does not link the device&apos;s work to the host. The host counts only where the device paused for it, so a faster device may win less than predicted.</source>
        <translation>采集没有把设备的工作关联到主机。只有设备因主机而停顿之处才计入主机，因此更快的设备收益可能小于预测。</translation>
    </message>
    <message>
        <source>The capture includes warming up</source>
        <translation>采集包含预热</translation>
    </message>
    <message>
        <source>The compiler kept them apart, often at a reduction or a value with several users. Restructure the computation, or write one kernel for the chain.</source>
        <translation>编译器没有合并它们，通常是因为归约或某个值有多个使用者。请重构计算，或为整条链编写一个内核。</translation>
    </message>
    <message>
        <source>The device is idle for {0} while XLA launches kernels one by one, which it does only while it is profiled.</source>
        <translation>XLA 逐个下发内核时设备空闲 {0}，而它只在被分析时才这样做。</translation>
    </message>
    <message>
        <source>The device is idle for {0} while the runtime allocates memory and loads libraries and kernels, as it does on first use.</source>
        <translation>运行时在首次使用时分配内存、加载库和内核，其间设备空闲 {0}。</translation>
    </message>
    <message>
        <source>The device is idle for {0} while the runtime allocates, frees or loads, in most steps.</source>
        <translation>在大多数步中，运行时分配、释放或加载时设备空闲 {0}。</translation>
    </message>
    <message>
        <source>The filter on ops does not apply: a step waits for all of them.</source>
        <translation>算子筛选在此不适用：一步要等待所有算子。</translation>
    </message>
    <message>
        <source>The forecasts replay {0} of the steps, from the middle of the capture. The what-if view replays all.</source>
        <translation>预测只重放了 {0} 的步，取自采集中段。“假设分析”视图会重放全部。</translation>
    </message>
    <message>
        <source>The host never waits for a result</source>
        <translation>主机从不等待结果</translation>
    </message>
    <message>
        <source>The part in which the host prepares and launches the scope&apos;s ops</source>
        <translation>主机准备并下发该作用域算子的那部分</translation>
    </message>
    <message>
        <source>The part of the path that only timing leads to</source>
        <translation>仅凭时序推得的那部分路径</translation>
    </message>
    <message>
        <source>The profiler turned XLA&apos;s graphs off</source>
        <translation>分析器关闭了 XLA 的图</translation>
    </message>
    <message>
        <source>The real job may not lose this time. Capture again with --xla_enable_command_buffers_during_profiling in XLA_FLAGS before changing anything.</source>
        <translation>真实作业可能不会损失这段时间。改动之前，请在 XLA_FLAGS 中加上 --xla_enable_command_buffers_during_profiling 重新采集。</translation>
    </message>
    <message>
        <source>The roof leaves out work on the vector units, so some of this is out of reach. Look for a kernel that is tuned for this hardware, or for a layout that reads memory in order.</source>
        <translation>上限不含向量单元的工作，因此其中一部分无法达到。请寻找针对此硬件调优的内核，或按顺序读内存的布局。</translation>
    </message>
    <message>
        <source>The runtime stalls in most steps</source>
        <translation>运行时在大多数步中卡顿</translation>
    </message>
    <message>
        <source>The speed of one of the two chips&apos; links is not known, so transfers keep their time.</source>
        <translation>两种芯片之一的链路速度未知，因此传输时间保持不变。</translation>
    </message>
    <message>
        <source>The step may take from {0} to {1}: {2}.</source>
        <translation>该步可能耗时 {0} 到 {1}：{2}。</translation>
    </message>
    <message>
        <source>This file does not say when its ops ran, so nothing can be replayed.</source>
        <translation>此文件没有说明算子何时运行，因此无法重放。</translation>
    </message>
    <message>
        <source>Threads waking</source>
        <translation>线程唤醒</translation>
    </message>
    <message>
        <source>Transfers take {0} times as long, as the two chips&apos; links differ. A network between hosts may not follow that.</source>
        <translation>由于两种芯片的链路不同，传输耗时为原来的 {0} 倍。主机之间的网络未必如此。</translation>
    </message>
    <message>
        <source>Try a newer attention kernel, made for this hardware.</source>
        <translation>尝试针对此硬件设计的新版注意力内核。</translation>
    </message>
    <message>
        <source>Tune DDP&apos;s bucket_cap_mb so that they start earlier, and skip them with no_sync() while accumulating gradients.</source>
        <translation>调整 DDP 的 bucket_cap_mb 让它们更早开始，累积梯度时用 no_sync() 跳过它们。</translation>
    </message>
    <message>
        <source>Turn on the server&apos;s fused kernels for norms, activations and routing.</source>
        <translation>开启推理服务针对归一化、激活和路由的融合内核。</translation>
    </message>
    <message>
        <source>Use a Pallas kernel, such as splash attention.</source>
        <translation>使用 Pallas 内核，如 Splash Attention。</translation>
    </message>
    <message>
        <source>Use a fused (flash) attention kernel.</source>
        <translation>使用融合的注意力内核（FlashAttention）。</translation>
    </message>
    <message>
        <source>Use a fused optimizer (fused=True).</source>
        <translation>使用融合优化器（fused=True）。</translation>
    </message>
    <message>
        <source>Use channels_last, which the convolutions convert to and from.</source>
        <translation>使用 channels_last，卷积正在与该布局来回转换。</translation>
    </message>
    <message>
        <source>Use fewer tensor-parallel ranks if the model fits, or the server&apos;s fused and low-latency collectives.</source>
        <translation>若模型放得下，请减少张量并行的 rank 数，或使用推理服务的融合、低延迟集合通信。</translation>
    </message>
    <message>
        <source>Use graph mode (torchair), torch_npu&apos;s fused ops, or TASK_QUEUE_ENABLE=2.</source>
        <translation>使用图模式（torchair）、torch_npu 的融合算子，或 TASK_QUEUE_ENABLE=2。</translation>
    </message>
    <message>
        <source>Use torch.compile on these modules, or a library&apos;s fused kernels for them.</source>
        <translation>对这些模块使用 torch.compile，或使用库中对应的融合内核。</translation>
    </message>
    <message>
        <source>Use torch_npu&apos;s fused ops, or graph mode (torchair).</source>
        <translation>使用 torch_npu 的融合算子，或图模式（torchair）。</translation>
    </message>
    <message>
        <source>Waiting for devices that the capture lacks</source>
        <translation>等待采集中缺少的设备</translation>
    </message>
    <message>
        <source>Waiting for the host, once its lead is used up</source>
        <translation>主机的提前量耗尽后等待主机</translation>
    </message>
    <message>
        <source>Waiting for what was not yet recorded</source>
        <translation>等待尚未开始记录的部分</translation>
    </message>
    <message>
        <source>Waits</source>
        <translation>等待</translation>
    </message>
    <message>
        <source>What a replay of the step wins with this one change, per device</source>
        <translation>仅做这一项更改时，重放该步得到的收益，按每个设备计</translation>
    </message>
    <message>
        <source>What each step would take after a change</source>
        <translation>更改之后每一步会耗时多久</translation>
    </message>
    <message>
        <source>What if</source>
        <translation>假设分析</translation>
    </message>
    <message>
        <source>With its wait for the next</source>
        <translation>含等待下一步的时间</translation>
    </message>
    <message>
        <source>Would win</source>
        <translation>预计收益</translation>
    </message>
    <message>
        <source>&quot;{0}&quot; is not WHAT:NAME=FACTOR, as kind:communication=0 and host:load=0.5 are</source>
        <translation>“{0}”不是“对象:名称=系数”的形式，例如 kind:communication=0 和 host:load=0.5</translation>
    </message>
    <message>
        <source>at most {0} host functions can be scaled at once</source>
        <translation>一次最多缩放 {0} 个主机函数</translation>
    </message>
    <message>
        <source>devices that the capture lacks</source>
        <translation>采集中缺少的设备</translation>
    </message>
    <message>
        <source>every op at its roof</source>
        <translation>每个算子达到上限</translation>
    </message>
    <message>
        <source>host</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>jax_explain_cache_misses names the cause.</source>
        <translation>jax_explain_cache_misses 会指出原因。</translation>
    </message>
    <message>
        <source>links twice as fast</source>
        <translation>链路带宽加倍</translation>
    </message>
    <message>
        <source>no chip &quot;{0}&quot;; there are {1}</source>
        <translation>没有芯片“{0}”；可用的有 {1}</translation>
    </message>
    <message>
        <source>no kind &quot;{0}&quot;; there are compute, communication, data_movement, other and host</source>
        <translation>没有种类“{0}”；可用的有 compute、communication、data_movement、other 和 host</translation>
    </message>
    <message>
        <source>no launch overhead</source>
        <translation>无下发开销</translation>
    </message>
    <message>
        <source>no op has both a known cost and a known roof; the roofline view says what is missing</source>
        <translation>没有算子的工作量和上限同时已知；Roofline 视图会说明缺少什么</translation>
    </message>
    <message>
        <source>no straggler</source>
        <translation>无慢节点</translation>
    </message>
    <message>
        <source>no waiting for results</source>
        <translation>不等待结果</translation>
    </message>
    <message>
        <source>on {0}</source>
        <translation>在 {0} 上</translation>
    </message>
    <message>
        <source>other ops</source>
        <translation>其他算子</translation>
    </message>
    <message>
        <source>pauses between ops</source>
        <translation>算子之间的停顿</translation>
    </message>
    <message>
        <source>recording Python stacks has slowed the host</source>
        <translation>记录 Python 调用栈拖慢了主机</translation>
    </message>
    <message>
        <source>some events are lost</source>
        <translation>部分事件丢失</translation>
    </message>
    <message>
        <source>something that the capture does not show</source>
        <translation>采集未显示的原因</translation>
    </message>
    <message>
        <source>the factor in &quot;{0}&quot; must be a number from 0 to 1000; 0.5 is half the time</source>
        <translation>“{0}”中的系数必须是 0 到 1000 的数；0.5 表示一半的时间</translation>
    </message>
    <message>
        <source>the host is slower here than in the real job</source>
        <translation>此处主机比真实作业中更慢</translation>
    </message>
    <message>
        <source>the host</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>the host, which cannot launch steps any faster</source>
        <translation>主机，它无法更快地下发各步</translation>
    </message>
    <message>
        <source>torch.compile fuses many of them away.</source>
        <translation>torch.compile 能融合掉其中许多。</translation>
    </message>
    <message>
        <source>wait</source>
        <translation>等待</translation>
    </message>
    <message>
        <source>without their other devices, collectives&apos; waiting cannot be told from their transfer</source>
        <translation>缺少其他设备时，无法区分集合通信的等待与传输</translation>
    </message>
    <message>
        <source>would win {0}</source>
        <translation>预计收益 {0}</translation>
    </message>
    <message>
        <source>{0} ({1} in {2})</source>
        <translation>{0}（{2} 占 {1}）</translation>
    </message>
    <message>
        <source>{0} of the compute and copies have no known cost or roof, and keep their time. The longest: {1}.</source>
        <translation>{0} 的计算和拷贝工作量或上限未知，耗时保持不变。最长的有：{1}。</translation>
    </message>
    <message>
        <source>{0}, with {1} of the step</source>
        <translation>{0}，占一步的 {1}</translation>
    </message>
    <message>
        <source>Another chip, such as h100</source>
        <translation>另一种芯片，如 h100</translation>
    </message>
    <message>
        <source>As with CUDA graphs</source>
        <translation>如同使用 CUDA 图</translation>
    </message>
    <message>
        <source>Even out the work that the devices do between them: sequence lengths, experts&apos; loads.</source>
        <translation>均衡各设备在两次通信之间的工作：序列长度、专家负载。</translation>
    </message>
    <message>
        <source>Give path_ps in large captures too</source>
        <translation>大型采集也给出 path_ps</translation>
    </message>
    <message>
        <source>List the predicted path instead</source>
        <translation>改为列出预测的路径</translation>
    </message>
    <message>
        <source>List the predicted timeline instead</source>
        <translation>改为列出预测的时间线</translation>
    </message>
    <message>
        <source>Multiply the time of an op, scope, category, kind, source, module or host function: kind:compute=0.5</source>
        <translation>把算子、作用域、类别、种类、源码、模块或主机函数的时间乘以系数：kind:compute=0.5</translation>
    </message>
    <message>
        <source>Pad the odd sizes (widths, channels, vocabulary or sequence length) to multiples of 8, or better of 64.</source>
        <translation>把不规整的尺寸（宽度、通道、词表或序列长度）填充到 8 的倍数，最好是 64 的倍数。</translation>
    </message>
    <message>
        <source>The ops, host functions and waits that a step waits for</source>
        <translation>一步所等待的算子、主机函数和等待</translation>
    </message>
    <message>
        <source>What slows the step down, what to try and what it would win</source>
        <translation>什么拖慢了该步、可尝试什么以及能有多少收益</translation>
    </message>
    <message>
        <source>cannot scale &quot;{0}&quot;; there are op, family, scope, category, kind, source, module and host</source>
        <translation>无法缩放“{0}”；可用的有 op、family、scope、category、kind、source、module 和 host</translation>
    </message>
    <message>
        <source>choose --path or --timeline</source>
        <translation>请在 --path 和 --timeline 中选一个</translation>
    </message>
    <message>
        <source>no {0} &quot;{1}&quot; in this capture, but there is {2}:{1}</source>
        <translation>此采集中没有 {0}“{1}”，但有 {2}:{1}</translation>
    </message>
    <message>
        <source>no {0} &quot;{1}&quot; in this capture; the {2} view lists them</source>
        <translation>此采集中没有 {0}“{1}”；{2} 视图列出了它们</translation>
    </message>
    <message>
        <source>some waits have no recorded cause</source>
        <translation>部分等待没有记录下原因</translation>
    </message>
    <message>
        <source>the steps would be too long to count; use smaller factors</source>
        <translation>各步会长到无法计数；请使用更小的系数</translation>
    </message>
    <message>
        <source>A scaled host function does no work on the threads that drive the devices in this time, so it changes nothing here. For a loader&apos;s thread, scale the wait for it: host:data loading.</source>
        <translation>某个被缩放的主机函数在这段时间内没有在驱动设备的线程上工作，因此在此不产生变化。对于加载线程，请缩放对它的等待：host:data loading。</translation>
    </message>
    <message>
        <source>Another chip runs other kernels, so this is rough: between H100 and MI300X it was mostly a tenth off, and once a third.</source>
        <translation>另一种芯片运行的内核不同，因此这只是粗略估计：在 H100 与 MI300X 之间，误差多为一成，有一次达三分之一。</translation>
    </message>
    <message>
        <source>A further {0} is not real: some profilers only started later.</source>
        <translation>另有 {0} 并非真实等待：只是部分分析器启动较晚。</translation>
    </message>
    <message>
        <source>A fused attention kernel</source>
        <translation>改用融合的注意力内核</translation>
    </message>
    <message>
        <source>A model that uses lax.scan over its layers has them here; unrolled layers are in the layer tree.</source>
        <translation>用 lax.scan 遍历各层的模型会在此显示；展开的层在层级树中。</translation>
    </message>
    <message>
        <source>Add ProfilerActivity.CPU to the profiler&apos;s activities.</source>
        <translation>请在分析器的 activities 中加入 ProfilerActivity.CPU。</translation>
    </message>
    <message>
        <source>All lanes</source>
        <translation>所有轨道</translation>
    </message>
    <message>
        <source>All ops</source>
        <translation>全部算子</translation>
    </message>
    <message>
        <source>All runs</source>
        <translation>全部执行</translation>
    </message>
    <message>
        <source>Allocations</source>
        <translation>内存分配</translation>
    </message>
    <message>
        <source>Arguments in the file</source>
        <translation>文件中的参数</translation>
    </message>
    <message>
        <source>Avoiding the layout copies and casts</source>
        <translation>避免布局拷贝和类型转换</translation>
    </message>
    <message>
        <source>Bringing the slow matmuls nearer to the roof</source>
        <translation>让慢的矩阵乘更接近上限</translation>
    </message>
    <message>
        <source>Bringing the slow ops nearer to the roof</source>
        <translation>让慢的算子更接近上限</translation>
    </message>
    <message>
        <source>CPU device</source>
        <translation>CPU</translation>
    </message>
    <message>
        <source>Capture all devices, and open all hosts&apos; files together.</source>
        <translation>请采集所有设备，并一起打开所有主机的文件。</translation>
    </message>
    <message>
        <source>Ridgeline has no formula for those ops.</source>
        <translation>Ridgeline 没有这些算子的计算公式。</translation>
    </message>
    <message>
        <source>Capture at profiler level 1, which records the ops&apos; shapes.</source>
        <translation>请以 profiler_level=Level1 采集，它会记录算子的形状。</translation>
    </message>
    <message>
        <source>Capture more steps to learn whether it is late every time.</source>
        <translation>请多采集几步，以确认它是否每次都慢。</translation>
    </message>
    <message>
        <source>Capture several steps, and call the profiler&apos;s step() after each.</source>
        <translation>请采集多步，并在每步之后调用分析器的 step()。</translation>
    </message>
    <message>
        <source>Capture several steps, and mark each for the profiler.</source>
        <translation>请采集多步，并为分析器标记每一步。</translation>
    </message>
    <message>
        <source>Capture several steps, each in a jax.profiler.StepTraceAnnotation.</source>
        <translation>请采集多步，每步放在 jax.profiler.StepTraceAnnotation 中。</translation>
    </message>
    <message>
        <source>Capture several steps, each in a tf.profiler.experimental.Trace with a step_num.</source>
        <translation>请采集多步，每步放在带 step_num 的 tf.profiler.experimental.Trace 中。</translation>
    </message>
    <message>
        <source>Capture with a host_tracer_level of 2.</source>
        <translation>请将 host_tracer_level 设为 2 再采集。</translation>
    </message>
    <message>
        <source>Capture with a python_tracer_level of 1.</source>
        <translation>请将 python_tracer_level 设为 1 再采集。</translation>
    </message>
    <message>
        <source>Capturing only once the job has warmed up</source>
        <translation>等作业预热后再采集</translation>
    </message>
    <message>
        <source>Closing the pauses between ops</source>
        <translation>消除算子之间的停顿</translation>
    </message>
    <message>
        <source>Closing the pipeline&apos;s bubble</source>
        <translation>消除流水线气泡</translation>
    </message>
    <message>
        <source>Communication and waits aside, {0} of the op time lacks FLOPs, bytes or both, and is not on the roofline. {1} You can give the costs yourself, in the inspector or a costs file.</source>
        <translation>除通信和等待外，{0} 的算子耗时缺少 FLOPs 或字节数，未画在 Roofline 上。{1}也可以在详情面板或工作量文件中自行填写。</translation>
    </message>
    <message>
        <source>Devices wait {0} in collectives, mostly for {1}.</source>
        <translation>设备在集合通信中等待 {0}，主要在等 {1}。</translation>
    </message>
    <message>
        <source>Ending the runtime&apos;s stalls</source>
        <translation>消除运行时的停顿</translation>
    </message>
    <message>
        <source>Ending the waits for copies</source>
        <translation>消除对拷贝的等待</translation>
    </message>
    <message>
        <source>Ending the waits in collectives</source>
        <translation>消除集合通信中的等待</translation>
    </message>
    <message>
        <source>FLOPs × {0}</source>
        <translation>FLOPs × {0}</translation>
    </message>
    <message>
        <source>Following the first finding</source>
        <translation>按第一条诊断去做</translation>
    </message>
    <message>
        <source>For the host, capture with the framework&apos;s profiler.</source>
        <translation>要查看主机，请用框架自带的分析器采集。</translation>
    </message>
    <message>
        <source>For what the job allocated as it ran, see its allocations (heap).</source>
        <translation>作业运行时分配的内存见“内存分配”。</translation>
    </message>
    <message>
        <source>For</source>
        <translation>时长</translation>
    </message>
    <message>
        <source>From a step&apos;s start to the next one&apos;s</source>
        <translation>从一步开始到下一步开始</translation>
    </message>
    <message>
        <source>Fusing the chains of small ops</source>
        <translation>融合成串的小算子</translation>
    </message>
    <message>
        <source>Fusing the many tiny kernels</source>
        <translation>融合大量微小内核</translation>
    </message>
    <message>
        <source>Gap at {0}</source>
        <translation>{0} 处的间隙</translation>
    </message>
    <message>
        <source>Give PyTorch&apos;s profiler profile_memory=True.</source>
        <translation>请给 PyTorch 分析器传入 profile_memory=True。</translation>
    </message>
    <message>
        <source>Give PyTorch&apos;s profiler record_shapes=True.</source>
        <translation>请给 PyTorch 分析器传入 record_shapes=True。</translation>
    </message>
    <message>
        <source>Give PyTorch&apos;s profiler with_stack=True, or wrap the layers in record_function.</source>
        <translation>请给 PyTorch 分析器传入 with_stack=True，或用 record_function 包裹各层。</translation>
    </message>
    <message>
        <source>Give PyTorch&apos;s profiler with_stack=True.</source>
        <translation>请给 PyTorch 分析器传入 with_stack=True。</translation>
    </message>
    <message>
        <source>Giving the matmuls shapes that need no padding</source>
        <translation>让矩阵乘的形状无需填充</translation>
    </message>
    <message>
        <source>Having the input ready in time</source>
        <translation>及时备好输入</translation>
    </message>
    <message>
        <source>Hiding the communication behind compute</source>
        <translation>用计算掩盖通信</translation>
    </message>
    <message>
        <source>Hiding the transfers to and from the host</source>
        <translation>掩盖与主机之间的传输</translation>
    </message>
    <message>
        <source>How much shorter the working ops would be at the nominal clock</source>
        <translation>在标称频率下，工作算子可缩短多少</translation>
    </message>
    <message>
        <source>Ideal step</source>
        <translation>理想步</translation>
    </message>
    <message>
        <source>In own ops</source>
        <translation>其中自身算子</translation>
    </message>
    <message>
        <source>In the ops of this line, per whole step and device</source>
        <translation>该行算子的变化，按每个完整步、每个设备计</translation>
    </message>
    <message>
        <source>In total</source>
        <translation>总计</translation>
    </message>
    <message>
        <source>It reaches {0} of its roof, and {1} limits it.</source>
        <translation>它达到上限的 {0}，受限于{1}。</translation>
    </message>
    <message>
        <source>Its longest call</source>
        <translation>最长的一次调用</translation>
    </message>
    <message>
        <source>Its ops&apos; time at the roof over their measured time. Empty if over a quarter of that has no roof</source>
        <translation>其算子在上限处的耗时与实测耗时之比。若超过四分之一的耗时没有上限，则留空</translation>
    </message>
    <message>
        <source>Its own time: for a loop or call, less the ops inside it</source>
        <translation>自身耗时：对循环或调用，不含其中的算子</translation>
    </message>
    <message>
        <source>Its time with no compute beside it</source>
        <translation>没有计算与之并行的耗时</translation>
    </message>
    <message>
        <source>Its work is in the list of ops.</source>
        <translation>它的工作在算子列表中。</translation>
    </message>
    <message>
        <source>JAX records them in its programs, which only the .xplane.pb file has.</source>
        <translation>JAX 把它们记录在程序中，只有 .xplane.pb 文件才包含程序。</translation>
    </message>
    <message>
        <source>JAX records them on TPU and GPU, in the .xplane.pb file.</source>
        <translation>JAX 在 TPU 和 GPU 上会把它们记录在 .xplane.pb 文件中。</translation>
    </message>
    <message>
        <source>JAX&apos;s profiler records them, and PyTorch&apos;s does with with_stack=True.</source>
        <translation>JAX 的分析器会记录它们；PyTorch 需要 with_stack=True。</translation>
    </message>
    <message>
        <source>Keeping communication from slowing the compute beside it</source>
        <translation>避免通信拖慢与之并行的计算</translation>
    </message>
    <message>
        <source>Keeping the device busy</source>
        <translation>让设备保持忙碌</translation>
    </message>
    <message>
        <source>Kernels that overlap both count</source>
        <translation>重叠的内核都计入</translation>
    </message>
    <message>
        <source>Layer tree</source>
        <translation>层级树</translation>
    </message>
    <message>
        <source>Leaving XLA&apos;s graphs on, as they are without the profiler,</source>
        <translation>像不做性能分析时那样保持 XLA 的图开启</translation>
    </message>
    <message>
        <source>Making the late device as fast as the others</source>
        <translation>让最慢的设备与其他设备一样快</translation>
    </message>
    <message>
        <source>Making the slow layer as fast as the others</source>
        <translation>让慢的层与其他层一样快</translation>
    </message>
    <message>
        <source>Making the slow steps like the others</source>
        <translation>让慢步恢复到正常步的耗时</translation>
    </message>
    <message>
        <source>Mean run</source>
        <translation>单次平均</translation>
    </message>
    <message>
        <source>Mending the symptoms that the counters show</source>
        <translation>解决计数器显示的问题</translation>
    </message>
    <message>
        <source>Moving the host&apos;s own work out of the step</source>
        <translation>把主机自身的工作移出该步</translation>
    </message>
    <message>
        <source>Name the layers with jax.named_scope or tf.name_scope, or profile PyTorch with with_stack=True.</source>
        <translation>请用 jax.named_scope 或 tf.name_scope 为各层命名；PyTorch 则用 with_stack=True 采集。</translation>
    </message>
    <message>
        <source>No Python function in the selection is known to be your own.</source>
        <translation>所选范围内没有可确认属于你的 Python 函数。</translation>
    </message>
    <message>
        <source>No collective is in flight on two devices at once.</source>
        <translation>没有集合通信同时在两个设备上进行。</translation>
    </message>
    <message>
        <source>No device stands out as late. Devices wait for each other for {0}.</source>
        <translation>没有哪个设备明显偏慢。设备之间互相等待 {0}。</translation>
    </message>
    <message>
        <source>No loop ran whole in this capture.</source>
        <translation>此采集中没有完整运行的循环。</translation>
    </message>
    <message>
        <source>No op has FLOPs and bytes, and a roofline needs both.</source>
        <translation>没有算子同时具有 FLOPs 和字节数，而 Roofline 两者都需要。</translation>
    </message>
    <message>
        <source>No op in the selection has its compiled program in the capture. {0}</source>
        <translation>所选算子的已编译程序都不在采集中。{0}</translation>
    </message>
    <message>
        <source>No op in this capture ran on a TPU, GPU, NPU or CPU.</source>
        <translation>此采集中没有在 TPU、GPU、NPU 或 CPU 上运行的算子。</translation>
    </message>
    <message>
        <source>No single change among the findings would win much.</source>
        <translation>诊断中的任何单项改动都省不了多少。</translation>
    </message>
    <message>
        <source>None in the selected whole steps</source>
        <translation>所选的完整步中没有</translation>
    </message>
    <message>
        <source>None in the selection</source>
        <translation>所选范围内没有</translation>
    </message>
    <message>
        <source>Not compiling during these steps</source>
        <translation>不在这些步中编译</translation>
    </message>
    <message>
        <source>Not computing the forward pass twice</source>
        <translation>不再重复计算前向</translation>
    </message>
    <message>
        <source>Not waiting for results between launches</source>
        <translation>不在两次下发之间等待结果</translation>
    </message>
    <message>
        <source>Nsight Compute measures each launch by itself. For that, capture with the framework&apos;s profiler.</source>
        <translation>Nsight Compute 单独测量每次启动。要得到这些信息，请用框架自带的分析器采集。</translation>
    </message>
    <message>
        <source>Of all ops of this category, scope and source line</source>
        <translation>该类别、作用域和源码行的所有算子</translation>
    </message>
    <message>
        <source>Of the devices that its thread feeds, while it was innermost</source>
        <translation>它处于最内层时，其线程所驱动设备的空闲时间</translation>
    </message>
    <message>
        <source>Of the listed runs, as the compiler counts them</source>
        <translation>所列各次执行之和，按编译器的统计</translation>
    </message>
    <message>
        <source>Of the ops that this line made itself</source>
        <translation>该行自身产生的算子</translation>
    </message>
    <message>
        <source>Of the selected ops, {0} takes most: {1} of {2}.</source>
        <translation>所选算子中 {0} 耗时最多：在{2} 中占 {1}。</translation>
    </message>
    <message>
        <source>Of whole runs</source>
        <translation>按完整的执行计</translation>
    </message>
    <message>
        <source>Only jobs that XLA compiles have one.</source>
        <translation>只有经 XLA 编译的作业才有。</translation>
    </message>
    <message>
        <source>Only loops within a compiled program show here; a model&apos;s layers are in the layer tree.</source>
        <translation>这里只显示已编译程序内的循环；模型的各层在层级树中。</translation>
    </message>
    <message>
        <source>Only ops that XLA compiles have them: use tf.function(jit_compile=True).</source>
        <translation>只有经 XLA 编译的算子才有：请使用 tf.function(jit_compile=True)。</translation>
    </message>
    <message>
        <source>Open the .xplane.pb file, and give each custom kernel a cost_estimate.</source>
        <translation>请打开 .xplane.pb 文件，并为每个自定义内核提供 cost_estimate。</translation>
    </message>
    <message>
        <source>Open the profiler&apos;s whole folder, or its trace.</source>
        <translation>请打开分析器输出的整个文件夹，或其中的 trace 文件。</translation>
    </message>
    <message>
        <source>Ops that changed most</source>
        <translation>变化最大的算子</translation>
    </message>
    <message>
        <source>Per device, over</source>
        <translation>每个设备，基于</translation>
    </message>
    <message>
        <source>Per step and device</source>
        <translation>每步、每个设备</translation>
    </message>
    <message>
        <source>Profile while the program runs, and wait for its results before stopping the profiler.</source>
        <translation>请在程序运行时采集，并等结果算完再停止分析器。</translation>
    </message>
    <message>
        <source>Program buffers</source>
        <translation>程序缓冲区</translation>
    </message>
    <message>
        <source>Programs</source>
        <translation>程序</translation>
    </message>
    <message>
        <source>Read and written in all memories, by the listed runs</source>
        <translation>所列各次执行在所有存储中的读写量</translation>
    </message>
    <message>
        <source>Run ncu with --set roofline.</source>
        <translation>请用 --set roofline 运行 ncu。</translation>
    </message>
    <message>
        <source>Running the links at their usual rate</source>
        <translation>让链路达到通常的速率</translation>
    </message>
    <message>
        <source>Running the matmuls in a narrower type</source>
        <translation>用更窄的类型做矩阵乘</translation>
    </message>
    <message>
        <source>Self time. Ops that overlap both count</source>
        <translation>自身耗时。重叠的算子都计入</translation>
    </message>
    <message>
        <source>Set XLA_HLO_DEBUG=1, and capture again.</source>
        <translation>请设置 XLA_HLO_DEBUG=1 后重新采集。</translation>
    </message>
    <message>
        <source>TensorFlow records them on TPU and GPU, in the .xplane.pb file.</source>
        <translation>TensorFlow 在 TPU 和 GPU 上会把它们记录在 .xplane.pb 文件中。</translation>
    </message>
    <message>
        <source>That is real, and not a difference between clocks: {0} began last in {1} of {2} collectives.</source>
        <translation>这是真实的，并非时钟偏差：{2} 次集合通信中有 {1} 次是 {0} 最后开始。</translation>
    </message>
    <message>
        <source>That may not be real: the hosts&apos; clocks could not be aligned, and one that is ahead looks the same.</source>
        <translation>这未必真实：各主机的时钟无法对齐，时钟偏快看起来也是这样。</translation>
    </message>
    <message>
        <source>The average {0}</source>
        <translation>平均每个 {0}</translation>
    </message>
    <message>
        <source>The budget&apos;s idle time</source>
        <translation>时间构成中的空闲时间</translation>
    </message>
    <message>
        <source>The capture does not show how long the device is idle. Of its ops, {0} takes most: {1} of {2}.</source>
        <translation>此采集无法反映设备的空闲时间。算子中 {0} 耗时最多：在{2} 中占 {1}。</translation>
    </message>
    <message>
        <source>The capture embeds no compiled program with its buffer assignment.</source>
        <translation>采集中没有带缓冲区分配的已编译程序。</translation>
    </message>
    <message>
        <source>The capture embeds no compiled program.</source>
        <translation>采集中没有已编译程序。</translation>
    </message>
    <message>
        <source>The capture has no allocator events.</source>
        <translation>采集中没有分配器事件。</translation>
    </message>
    <message>
        <source>The capture has no host events.</source>
        <translation>采集中没有主机事件。</translation>
    </message>
    <message>
        <source>The capture has no step markers, and no program runs twice.</source>
        <translation>采集中没有步标记，也没有程序运行两次。</translation>
    </message>
    <message>
        <source>The critical path names the host&apos;s functions that hold the step up: move them off the step&apos;s path.</source>
        <translation>关键路径列出了拖慢该步的主机函数：请把它们移出该步的路径。</translation>
    </message>
    <message>
        <source>The line whose ops have most of its change</source>
        <translation>其变化主要来自哪一行的算子</translation>
    </message>
    <message>
        <source>The line with most of the change is {0}.</source>
        <translation>变化最大的源码行是 {0}。</translation>
    </message>
    <message>
        <source>The others waited</source>
        <translation>其他设备等待的时间</translation>
    </message>
    <message>
        <source>The part of the change that is not in the scopes under it</source>
        <translation>变化中不属于下级作用域的部分</translation>
    </message>
    <message>
        <source>The profilers of JAX and TensorFlow record them, and PyTorch&apos;s does with profile_memory=True.</source>
        <translation>JAX 和 TensorFlow 的分析器会记录它们；PyTorch 需要 profile_memory=True。</translation>
    </message>
    <message>
        <source>The self time of its ops and of the scopes under it</source>
        <translation>其算子及下级作用域的自身耗时</translation>
    </message>
    <message>
        <source>The self time of its ops in the selection</source>
        <translation>其算子在所选范围内的自身耗时</translation>
    </message>
    <message>
        <source>The {0}</source>
        <translation>{0}</translation>
    </message>
    <message>
        <source>Their total, over the whole selection</source>
        <translation>整个所选范围内的总和</translation>
    </message>
    <message>
        <source>These ops have few or no scope names, so their layers are unknown.</source>
        <translation>这些算子几乎没有作用域名称，无法确定所属的层。</translation>
    </message>
    <message>
        <source>These ops have no source lines.</source>
        <translation>这些算子没有源码行。</translation>
    </message>
    <message>
        <source>They come from an XLA job&apos;s programs, or from recorded shapes (record_shapes=True).</source>
        <translation>它们来自 XLA 作业的程序，或来自记录的形状（record_shapes=True）。</translation>
    </message>
    <message>
        <source>This capture has no kernels: only those of GPUs and NPUs do.</source>
        <translation>此采集没有内核：只有 GPU 和 NPU 的采集才有。</translation>
    </message>
    <message>
        <source>This file says how long its ops took, but not when they ran.</source>
        <translation>此文件只记录了算子的耗时，没有记录何时运行。</translation>
    </message>
    <message>
        <source>Time covered</source>
        <translation>覆盖时长</translation>
    </message>
    <message>
        <source>Total in A</source>
        <translation>A 的总计</translation>
    </message>
    <message>
        <source>Total in B</source>
        <translation>B 的总计</translation>
    </message>
    <message>
        <source>Totals of</source>
        <translation>总计范围</translation>
    </message>
    <message>
        <source>What changed most: {0}. The line with most of the change is {1}.</source>
        <translation>主要变化：{0}。变化最大的源码行是 {1}。</translation>
    </message>
    <message>
        <source>What changed most: {0}.</source>
        <translation>主要变化：{0}。</translation>
    </message>
    <message>
        <source>What changed</source>
        <translation>变化内容</translation>
    </message>
    <message>
        <source>What differs between the two ops, besides their time</source>
        <translation>除耗时之外，两个算子有何不同</translation>
    </message>
    <message>
        <source>What differs in the ops that have most of its change</source>
        <translation>占其大部分变化的算子有何不同</translation>
    </message>
    <message>
        <source>Who is late</source>
        <translation>谁慢了</translation>
    </message>
    <message>
        <source>With the scopes under it, per whole step and device</source>
        <translation>含下级作用域，按每个完整步、每个设备计</translation>
    </message>
    <message>
        <source>Wrap the model&apos;s layers in jax.named_scope. Flax and Haiku modules name themselves.</source>
        <translation>请用 jax.named_scope 包裹模型的各层。Flax 和 Haiku 的模块会自动命名。</translation>
    </message>
    <message>
        <source>Wrap the model&apos;s layers in tf.name_scope. Keras layers name themselves.</source>
        <translation>请用 tf.name_scope 包裹模型的各层。Keras 的层会自动命名。</translation>
    </message>
    <message>
        <source>Wrap the model&apos;s layers in xp.Trace, and set XLA_HLO_DEBUG=1.</source>
        <translation>请用 xp.Trace 包裹模型的各层，并设置 XLA_HLO_DEBUG=1。</translation>
    </message>
    <message>
        <source>XLA jobs embed theirs in the .xplane.pb, unless the profiler option enable_hlo_proto is off.</source>
        <translation>除非关闭了分析器选项 enable_hlo_proto，XLA 作业会把程序嵌入 .xplane.pb。</translation>
    </message>
    <message>
        <source>all the selected time of {0}, which has no whole step</source>
        <translation>{0}的全部所选时间（其中没有完整的步）</translation>
    </message>
    <message>
        <source>arithmetic</source>
        <translation>算力</translation>
    </message>
    <message>
        <source>compute-bound ops</source>
        <translation>算力受限算子</translation>
    </message>
    <message>
        <source>device</source>
        <translation>设备</translation>
    </message>
    <message>
        <source>each {0} decode step (the time per token)</source>
        <translation>每个 {0} 的解码步（即每个 token 的耗时）</translation>
    </message>
    <message>
        <source>each {0} prefill step</source>
        <translation>每个 {0} 的预填充步</translation>
    </message>
    <message>
        <source>each {0} step</source>
        <translation>每步 {0}</translation>
    </message>
    <message>
        <source>ops gone in B</source>
        <translation>有算子在 B 中消失</translation>
    </message>
    <message>
        <source>ops new in B</source>
        <translation>有算子在 B 中新增</translation>
    </message>
    <message>
        <source>gone in B</source>
        <translation>算子在 B 中消失</translation>
    </message>
    <message>
        <source>kernel {0} → {1}</source>
        <translation>内核 {0} → {1}</translation>
    </message>
    <message>
        <source>line {0} → {1}</source>
        <translation>源码行 {0} → {1}</translation>
    </message>
    <message>
        <source>memory-bound ops</source>
        <translation>访存受限算子</translation>
    </message>
    <message>
        <source>new in B</source>
        <translation>B 中新增算子</translation>
    </message>
    <message>
        <source>ops far from their roof</source>
        <translation>远低于上限</translation>
    </message>
    <message>
        <source>runs {0} → {1}</source>
        <translation>次数 {0} → {1}</translation>
    </message>
    <message>
        <source>shape {0}</source>
        <translation>形状 {0}</translation>
    </message>
    <message>
        <source>the bandwidth of {0}</source>
        <translation>带宽（{0}）</translation>
    </message>
    <message>
        <source>the captured {0}</source>
        <translation>采集到的 {0}</translation>
    </message>
    <message>
        <source>the mean step of {0}, over prefill and decode</source>
        <translation>平均每步 {0}（含预填充和解码）</translation>
    </message>
    <message>
        <source>the selected time on {0}</source>
        <translation>{0}上的所选时间</translation>
    </message>
    <message>
        <source>the selected {0}</source>
        <translation>所选的 {0}</translation>
    </message>
    <message>
        <source>the whole capture on {0}</source>
        <translation>{0}上的整个采集</translation>
    </message>
    <message>
        <source>type {0}</source>
        <translation>类型 {0}</translation>
    </message>
    <message>
        <source>waiting for input from the host</source>
        <translation>在等待主机的输入</translation>
    </message>
    <message>
        <source>waiting for input</source>
        <translation>在等待输入</translation>
    </message>
    <message>
        <source>waiting for the host</source>
        <translation>在等待主机</translation>
    </message>
    <message>
        <source>while the host compiles</source>
        <translation>此时主机正在编译</translation>
    </message>
    <message>
        <source>{0} (own ops)</source>
        <translation>{0}（自身算子）</translation>
    </message>
    <message>
        <source>{0} has the most to gain: {1}.</source>
        <translation>{0} 的可节省时间最多：{1}。</translation>
    </message>
    <message>
        <source>{0} is busy for {1} of {2}</source>
        <translation>{0} 在{2} 中有 {1} 处于忙碌</translation>
    </message>
    <message>
        <source>{0} is idle for {1} of {2}</source>
        <translation>{0} 在{2} 中有 {1} 处于空闲</translation>
    </message>
    <message>
        <source>{0} might win up to {1}, but the capture cannot tell.</source>
        <translation>{0}，或可节省至多 {1}，但仅凭此采集无法确定。</translation>
    </message>
    <message>
        <source>{0} spends {1} of {2} in communication that no compute hides</source>
        <translation>{0} 在{2} 中有 {1} 花在未被计算掩盖的通信上</translation>
    </message>
    <message>
        <source>{0} spends {1} of {2} moving data or waiting for it; the largest part is {3} ({4}).</source>
        <translation>{0} 在{2} 中有 {1} 花在搬运或等待数据上；最大的一项是 {3}（{4}）。</translation>
    </message>
    <message>
        <source>{0} would win about {1} ({2}).</source>
        <translation>{0}，约可节省 {1}（{2}）。</translation>
    </message>
    <message>
        <source>{0} would win at most {1} ({2}).</source>
        <translation>{0}，至多可节省 {1}（{2}）。</translation>
    </message>
    <message>
        <source>{0} would win between {1} and {2}.</source>
        <translation>{0}，可节省 {1} 至 {2}。</translation>
    </message>
    <message>
        <source>{0}, and the capture does not show why.</source>
        <translation>{0}，采集中看不出原因。</translation>
    </message>
    <message>
        <source>{0}, and {1} of the time goes to ops that arithmetic limits.</source>
        <translation>{0}，且 {1} 的时间花在算力受限的算子上。</translation>
    </message>
    <message>
        <source>{0}, but {1} of the time goes to ops that memory bandwidth limits.</source>
        <translation>{0}，但 {1} 的时间花在访存受限的算子上。</translation>
    </message>
    <message>
        <source>{0}, but {1} of the time goes to ops that run at under a third of their roof.</source>
        <translation>{0}，但 {1} 的时间花在性能不到上限三分之一的算子上。</translation>
    </message>
    <message>
        <source>{0}, mostly between ops that were already launched.</source>
        <translation>{0}，主要发生在已下发的算子之间。</translation>
    </message>
    <message>
        <source>{0}, mostly waiting for {1}.</source>
        <translation>{0}，主要在等待 {1}。</translation>
    </message>
    <message>
        <source>{0}, {1}.</source>
        <translation>{0}，{1}。</translation>
    </message>
    <message>
        <source>{0}; the largest part is {1} ({2}).</source>
        <translation>{0}；最大的一项是 {1}（{2}）。</translation>
    </message>
    <message>
        <source>Calls per host</source>
        <translation>每主机调用数</translation>
    </message>
    <message>
        <source>One of the ops named {0}</source>
        <translation>名为 {0} 的算子之一</translation>
    </message>
    <message>
        <source>Only {0} of the time has known costs. There, {1} has the most to gain: {2}.</source>
        <translation>只有 {0} 的时间有工作量数据。其中 {1} 的可节省时间最多：{2}。</translation>
    </message>
    <message>
        <source>Self per host</source>
        <translation>每主机自身</translation>
    </message>
    <message>
        <source>These devices wait {0} in collectives. Who is late shows only with all devices in the capture and selected.</source>
        <translation>这些设备在集合通信中等待 {0}。只有采集并选中全部设备，才能看出是谁迟到。</translation>
    </message>
    <message>
        <source>Total per host</source>
        <translation>每主机总计</translation>
    </message>
    <message>
        <source>each {0} step that lies whole in the selection</source>
        <translation>完整落在所选范围内的每个 {0} 的步</translation>
    </message>
    <message>
        <source>Apart from the waits in other findings, collectives run with no compute beside them for {0}.</source>
        <translation>除其他诊断中的等待外，集合通信在没有计算并行的情况下运行 {0}。</translation>
    </message>
    <message>
        <source>Devices that begin last together each count</source>
        <translation>同时最后开始的设备各计一次</translation>
    </message>
    <message>
        <source>Its gaps among the longest 200, over all steps</source>
        <translation>在所有步最长的 200 个间隙中，属于它的个数</translation>
    </message>
    <message>
        <source>Kernels that a graph replays have no operators, shapes or layers. To get them, also profile the recording of the graphs and put that trace in a folder capture_traces beside this one, or profile with graphs off.</source>
        <translation>图重放的内核没有算子、形状和层信息。如需这些信息，请同时采集图捕获过程，并把其跟踪文件放入旁边的 capture_traces 文件夹，或关闭图模式后再采集。</translation>
    </message>
    <message>
        <source>No step follows it, so its true end is unknown</source>
        <translation>它之后没有下一步，因此真正的结束时间未知</translation>
    </message>
    <message>
        <source>Not in the median</source>
        <translation>不计入中位数</translation>
    </message>
    <message>
        <source>Peak memory of</source>
        <translation>内存峰值取自</translation>
    </message>
    <message>
        <source>Per token of the batch</source>
        <translation>批内每个 token</translation>
    </message>
    <message>
        <source>This is {0} of the job&apos;s {1} ranks. Collectives&apos; times include waiting for the missing ones.</source>
        <translation>此采集只含作业 {1} 个 rank 中的 {0} 个。集合通信耗时包含等待其余 rank 的时间。</translation>
    </message>
    <message>
        <source>Time affected</source>
        <translation>涉及时间</translation>
    </message>
    <message>
        <source>Using 16-bit types in place of 32-bit ones</source>
        <translation>用 16 位类型代替 32 位类型</translation>
    </message>
    <message>
        <source>With its side effects on other time, What if gives {0}.</source>
        <translation>计入对其他时间的连带影响后，假设分析给出 {0}。</translation>
    </message>
    <message>
        <source>With no compute beside them, devices wait in collectives for {0}, mostly for {1}.</source>
        <translation>在没有计算并行的情况下，设备在集合通信中等待 {0}，主要在等 {1}。</translation>
    </message>
    <message>
        <source>Work change</source>
        <translation>工作量变化</translation>
    </message>
    <message>
        <source>began last in {0} of {1} runs; compared with the others, compute {2} and idle {3}</source>
        <translation>{1} 次中有 {0} 次最后开始；与其他设备相比，计算 {2}，空闲 {3}</translation>
    </message>
    <message>
        <source>the compute ops</source>
        <translation>计算算子</translation>
    </message>
    <message>
        <source>{0} avoidable</source>
        <translation>{0} 可避免</translation>
    </message>
    <message>
        <source>{0} in {1} events</source>
        <translation>{0}，共 {1} 个事件</translation>
    </message>
    <message>
        <source>{0} of it avoidable</source>
        <translation>其中 {0} 可避免</translation>
    </message>
    <message>
        <source>{0}, {1}, whose costliest call is {2} ({3} of the wait).</source>
        <translation>{0}，{1}，其中耗时最多的调用是 {2}（造成 {3} 的等待）。</translation>
    </message>
    <message>
        <source>{0} of the scope {1}</source>
        <translation>作用域 {1} 中的 {0}</translation>
    </message>
    <message>
        <source>Direction</source>
        <translation>优化方向</translation>
    </message>
    <message>
        <source>Unknown cost</source>
        <translation>工作量未知</translation>
    </message>
    <message>
        <source>Others waited, summed</source>
        <translation>其他设备等待合计</translation>
    </message>
    <message>
        <source>A memory snapshot has no ops: see Memory (heap).</source>
        <translation>内存快照没有算子：请看“内存”中的“内存分配”。</translation>
    </message>
    <message>
        <source>Alive at the peak of the fullest allocator</source>
        <translation>最满的分配器达到峰值时存活的内存</translation>
    </message>
    <message>
        <source>Call stacks</source>
        <translation>调用栈</translation>
    </message>
    <message>
        <source>Capture several steps, each in an NVTX or ROCTx range named like &quot;step 3&quot;.</source>
        <translation>请采集多个步，并把每一步放在名称形如“step 3”的 NVTX 或 ROCTx 区间中。</translation>
    </message>
    <message>
        <source>Counters were collected, for which the profiler runs one kernel at a time. The time between them is not the job&apos;s own, and counts as unrecorded.</source>
        <translation>采集了计数器，为此分析器一次只运行一个内核。内核之间的时间不是作业本身的，计为未记录。</translation>
    </message>
    <message>
        <source>Device {0} ran out of memory when {1} asked for {2}. {3} were in use, PyTorch held {4} more in free blocks, and the device had {5} free.</source>
        <translation>{1} 申请 {2} 时，设备 {0} 内存耗尽。当时已使用 {3}，PyTorch 另有 {4} 空闲块，设备剩余 {5}。</translation>
    </message>
    <message>
        <source>Each replay of a CUDA graph is one op, which counts as compute with any pauses and collectives within it. For its kernels, profile with --cuda-graph-trace=node.</source>
        <translation>CUDA 图的每次重放是一个算子，连同其中的停顿和集合通信都计为计算。要看其内核，请用 --cuda-graph-trace=node 采集。</translation>
    </message>
    <message>
        <source>For a PyTorch job, open a memory snapshot.</source>
        <translation>对于 PyTorch 作业，请打开内存快照。</translation>
    </message>
    <message>
        <source>It has no times either, so its events are drawn 1 µs apart.</source>
        <translation>它也没有时间，因此事件按 1 µs 的间隔绘制。</translation>
    </message>
    <message>
        <source>Kernels that a graph replays have only the ranges around the replay.</source>
        <translation>由图重放的内核只有包住该次重放的区间。</translation>
    </message>
    <message>
        <source>Peak memory {0}</source>
        <translation>内存峰值 {0}</translation>
    </message>
    <message>
        <source>PyTorch&apos;s own profiler records them, with with_stack=True.</source>
        <translation>PyTorch 自带的分析器在 with_stack=True 时会记录。</translation>
    </message>
    <message>
        <source>Reserved</source>
        <translation>已预留</translation>
    </message>
    <message>
        <source>Rows without a valid start and end are left out of these tables: {0}.</source>
        <translation>这些表中没有有效起止时间的行已被略去：{0}。</translation>
    </message>
    <message>
        <source>That is enough in sum, but not in one piece: try PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True.</source>
        <translation>总量足够，但不连续：请尝试 PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True。</translation>
    </message>
    <message>
        <source>That is too little even in sum: shrink the request, or the largest blocks alive.</source>
        <translation>即使加在一起也不够：请缩小该申请，或缩小存活的最大内存块。</translation>
    </message>
    <message>
        <source>The history of device {0} allocates more than it frees and keeps, so its totals are too low.</source>
        <translation>设备 {0} 的历史中，分配量多于释放量与保留量之和，因此其总量偏低。</translation>
    </message>
    <message>
        <source>This file was converted for viewing, so its ops are plain events. For figures, open the capture or an excerpt of it.</source>
        <translation>此文件是为查看而转换的，其中的算子只是普通事件。要得到各项数字，请打开原采集数据或其片段。</translation>
    </message>
    <message>
        <source>This is the last of {0} times.</source>
        <translation>共发生 {0} 次，这是最后一次。</translation>
    </message>
    <message>
        <source>Wrap the model&apos;s layers in NVTX or ROCTx ranges, as torch.cuda.nvtx.range does.</source>
        <translation>请用 NVTX 或 ROCTx 区间包裹模型的各层，例如 torch.cuda.nvtx.range。</translation>
    </message>
    <message>
        <source>Your innermost line when it was allocated</source>
        <translation>分配时你的代码中最内层的一行</translation>
    </message>
    <message>
        <source>it has no kernel, copy or call. Profile with `rocprofv3 --runtime-trace`</source>
        <translation>其中没有内核、拷贝或调用。请用 `rocprofv3 --runtime-trace` 采集</translation>
    </message>
    <message>
        <source>it holds several processes. Open the profiler&apos;s file for each</source>
        <translation>其中有多个进程。请打开分析器为每个进程写的文件</translation>
    </message>
    <message>
        <source>it is damaged or cut off, and has no whole record. Copy it again</source>
        <translation>文件已损坏或被截断，没有完整的记录。请重新复制</translation>
    </message>
    <message>
        <source>its counter&apos;s value is not a number</source>
        <translation>其计数器的值不是数字</translation>
    </message>
    <message>
        <source>its records are transposed, which XProf&apos;s are not. Save the profile as .xplane.pb</source>
        <translation>其记录经过转置，而 XProf 的不会。请把采集数据保存为 .xplane.pb</translation>
    </message>
    <message>
        <source>its timestamps are not whole nanoseconds, as after a spreadsheet</source>
        <translation>其时间戳不是整数纳秒，可能经过了电子表格</translation>
    </message>
    <message>
        <source>no capture in it: nothing of XProf, PyTorch&apos;s profiler, Nsight, rocprofv3, Ascend&apos;s profiler or Perfetto</source>
        <translation>没有采集数据：没有 XProf、PyTorch 分析器、Nsight、rocprofv3、昇腾分析器或 Perfetto 的文件</translation>
    </message>
    <message>
        <source>not a profiler capture. Ridgeline reads the files of XProf, PyTorch&apos;s profiler, Nsight, rocprofv3, Ascend&apos;s profiler and Perfetto. Text must be UTF-8, or UTF-16 with a byte-order mark</source>
        <translation>不是分析器的采集数据。Ridgeline 可读取 XProf、PyTorch 分析器、Nsight、rocprofv3、昇腾分析器和 Perfetto 的文件。文本须为 UTF-8，或带字节序标记的 UTF-16</translation>
    </message>
    <message>
        <source>not a profiler capture: no line of this text is the header of a table that Ridgeline reads. Those are Nsight Compute&apos;s (ncu --csv), rocprofv3&apos;s traces, and Ascend&apos;s op_summary, kernel_details, op_statistic and step_trace_time</source>
        <translation>不是分析器的采集数据：此文本中没有一行是 Ridgeline 可读表格的表头。可读的有 Nsight Compute 的表（ncu --csv）、rocprofv3 的跟踪，以及昇腾的 op_summary、kernel_details、op_statistic 和 step_trace_time</translation>
    </message>
    <message>
        <source>only {0} can read this report, and it is not on the PATH. Where it is installed, run this and open the result: {1}</source>
        <translation>只有 {0} 能读取此报告，而它不在 PATH 中。请在装有它的机器上运行以下命令，再打开结果：{1}</translation>
    </message>
    <message>
        <source>the JSON is not laid out as the profiler does</source>
        <translation>此 JSON 的结构与分析器写出的不同</translation>
    </message>
    <message>
        <source>the database&apos;s list of tables is damaged or cut off. Copy or export it again</source>
        <translation>数据库的表清单已损坏或被截断。请重新复制或导出</translation>
    </message>
    <message>
        <source>the export has no CUDA or NVTX events. Profile with `nsys profile --trace cuda,nvtx`</source>
        <translation>导出的文件没有 CUDA 或 NVTX 事件。请用 `nsys profile --trace cuda,nvtx` 采集</translation>
    </message>
    <message>
        <source>the job</source>
        <translation>作业</translation>
    </message>
    <message>
        <source>the pickle is damaged or cut off. Copy it again</source>
        <translation>pickle 已损坏或被截断。请重新复制</translation>
    </message>
    <message>
        <source>the records of this Riegeli file are no XSpaces</source>
        <translation>此 Riegeli 文件的记录不是 XSpace</translation>
    </message>
    <message>
        <source>there is no room to export it. Set TMPDIR to a larger disk</source>
        <translation>没有空间导出。请把 TMPDIR 设到更大的磁盘</translation>
    </message>
    <message>
        <source>this JSON has no trace events. Ridgeline reads Chrome&apos;s trace format, as PyTorch, XProf and msprof write it, rocprofv3&apos;s results, and Ascend&apos;s communication.json</source>
        <translation>此 JSON 没有跟踪事件。Ridgeline 可读取 PyTorch、XProf 和 msprof 写出的 Chrome 跟踪格式、rocprofv3 的结果，以及昇腾的 communication.json</translation>
    </message>
    <message>
        <source>this Perfetto trace has no track events, and Ridgeline reads no others</source>
        <translation>此 Perfetto 跟踪没有轨道事件，而 Ridgeline 不读取其他事件</translation>
    </message>
    <message>
        <source>this capture has only totals, and no events to convert</source>
        <translation>此采集数据只有总计，没有可转换的事件</translation>
    </message>
    <message>
        <source>this database is not laid out as rocprofv3 writes it</source>
        <translation>此数据库的结构与 rocprofv3 写出的不同</translation>
    </message>
    <message>
        <source>this database is not of Nsight Systems, rocprofv3 or Ascend&apos;s profiler. Of Ascend&apos;s, open ascend_pytorch_profiler_*.db or msprof_*.db</source>
        <translation>此数据库不是 Nsight Systems、rocprofv3 或昇腾分析器的。昇腾的请打开 ascend_pytorch_profiler_*.db 或 msprof_*.db</translation>
    </message>
    <message>
        <source>this pickle has no allocated block. For a memory snapshot, call torch.cuda.memory._record_memory_history(), run the job, and call _dump_snapshot()</source>
        <translation>此 pickle 没有已分配的内存块。要得到内存快照，请调用 torch.cuda.memory._record_memory_history()，运行作业，再调用 _dump_snapshot()</translation>
    </message>
    <message>
        <source>this pickle is damaged, or holds more than plain data and could run code (opcode {0}). Nothing of it was run. A memory snapshot is only data</source>
        <translation>此 pickle 已损坏，或含有纯数据以外的内容而可能运行代码（操作码 {0}）。其中的内容均未运行。内存快照只含数据</translation>
    </message>
    <message>
        <source>{0} could not export it ({1}). It may be older than the report. To see why, run: {2}</source>
        <translation>{0} 无法导出它（{1}），其版本可能比报告旧。要查看原因，请运行：{2}</translation>
    </message>
    <message>
        <source>{0} has lost packets, and with them an unknown number of events.</source>
        <translation>{0} 丢失了数据包，随之丢失的事件数量未知。</translation>
    </message>
    <message>
        <source>{0} is damaged or cut off at byte {1}. The events before it are shown.</source>
        <translation>{0} 在第 {1} 字节处损坏或被截断。显示的是此前的事件。</translation>
    </message>
    <message>
        <source>{0} is damaged or cut off, and rows of these tables are lost: {1}.</source>
        <translation>{0} 已损坏或被截断，这些表丢失了行：{1}。</translation>
    </message>
    <message>
        <source>{0} is damaged or ends early. The records before that are shown.</source>
        <translation>{0} 已损坏或提前结束。显示的是此前的记录。</translation>
    </message>
    <message>
        <source>{0} was made with CUPTI&apos;s range profiler, which records counters in place of the kernels&apos; times. Ops have their FLOPs and bytes, and a duration only with the counter gpu__time_duration.sum. For a timeline, profile without profiler_metrics.</source>
        <translation>{0} 由 CUPTI 的范围分析器生成，它记录的是计数器而非内核时间。算子有 FLOPs 和字节数，只有采集了计数器 gpu__time_duration.sum 才有时长。要得到时间线，请去掉 profiler_metrics 后重新采集。</translation>
    </message>
    <message>
        <source>{0} was not closed: some of its rows may be in the file {1} beside it, which is not read. Wait for the profiler, or export it again.</source>
        <translation>{0} 未正常关闭：部分行可能还在旁边的文件 {1} 中，而该文件不会被读取。请等待分析器结束，或重新导出。</translation>
    </message>
    <message>
        <source>Show their call stacks</source>
        <translation>显示它们的调用栈</translation>
    </message>
    <message>
        <source>Charge all to your own innermost Python function</source>
        <translation>全部计入你自己的最内层 Python 函数</translation>
    </message>
    <message>
        <source>List the bytes in use over time instead</source>
        <translation>改为列出随时间变化的内存用量</translation>
    </message>
    <message>
        <source>The capture has no step markers, so steps are inferred from the kernels that repeat. To be sure, give each a range of {0}, named like &quot;step 3&quot;.</source>
        <translation>采集数据没有步标记，各步根据重复出现的内核推断。为确保准确，请把每一步放在名称形如“step 3”的 {0} 区间中。</translation>
    </message>
    <message>
        <source>(already queued on the device)</source>
        <translation>（已在设备上排队）</translation>
    </message>
    <message>
        <source>A few devices keep the others waiting</source>
        <translation>少数设备让其他设备等待</translation>
    </message>
    <message>
        <source>Capture all ranks and open them together to learn which is late. Until then, faster links or smaller messages will win little.</source>
        <translation>请采集所有 rank 并一起打开，以找出哪个慢。在此之前，更快的链路或更小的消息收益不大。</translation>
    </message>
    <message>
        <source>For what a compiled program needs, see Program buffers, the view `memory`.</source>
        <translation>编译后的程序需要多少内存，请看“程序缓冲区”（视图 `memory`）。</translation>
    </message>
    <message>
        <source>Gaps listed</source>
        <translation>列出的间隙</translation>
    </message>
    <message>
        <source>It reaches only {0} of what {1} allows, so something else holds it back.</source>
        <translation>它只达到{1}所允许速度的 {0}，因此另有因素在限制它。</translation>
    </message>
    <message>
        <source>Memory bandwidth</source>
        <translation>内存带宽</translation>
    </message>
    <message>
        <source>Nsight Compute or rocprofv3&apos;s counters measure them, and PyTorch&apos;s own profiler gives them with record_shapes=True.</source>
        <translation>Nsight Compute 或 rocprofv3 的计数器可以测得它们；PyTorch 自带的分析器在 record_shapes=True 时也会给出。</translation>
    </message>
    <message>
        <source>Peak bandwidth</source>
        <translation>峰值带宽</translation>
    </message>
    <message>
        <source>Removing all of the host&apos;s overhead per op</source>
        <translation>消除主机在每个算子上的全部开销</translation>
    </message>
    <message>
        <source>The counters of kernels that take {0} point at a bottleneck. In the longest: {1}.</source>
        <translation>耗时 {0} 的内核，其计数器显示存在瓶颈。最长的一个：{1}。</translation>
    </message>
    <message>
        <source>The device has no step markers, so steps are inferred from what repeats: the main program, or the optimizer&apos;s update. To be sure, mark each step for the profiler.</source>
        <translation>设备没有步标记，因此步是根据重复的内容推断的：主程序或优化器的更新。为确保准确，请为分析器标记每一步。</translation>
    </message>
    <message>
        <source>The ops&apos; traffic to the device&apos;s memory over what the devices could move in the window. Asynchronous copies and collectives are left out</source>
        <translation>算子对设备内存的访问量，除以设备在该时间窗内能传输的量。不含异步拷贝和集合通信</translation>
    </message>
    <message>
        <source>This file holds only memory: its allocations and their stacks. For times, capture with the profiler.</source>
        <translation>此文件只含内存信息：分配及其调用栈。要看耗时，请用分析器采集。</translation>
    </message>
    <message>
        <source>Trace the runtime&apos;s calls too: nsys --trace cuda,nvtx, or rocprofv3 --runtime-trace.</source>
        <translation>请同时跟踪运行时调用：nsys --trace cuda,nvtx，或 rocprofv3 --runtime-trace。</translation>
    </message>
    <message>
        <source>While its ops compute. Empty if that is under a quarter of its time, or over a quarter of it has no FLOPs</source>
        <translation>在其算子计算期间。若计算不足其时间的四分之一，或其中超过四分之一没有 FLOP 数，则为空</translation>
    </message>
    <message>
        <source>memory bandwidth</source>
        <translation>内存带宽</translation>
    </message>
    <message>
        <source>the step</source>
        <translation>该步</translation>
    </message>
    <message>
        <source>the time</source>
        <translation>该时间</translation>
    </message>
    <message>
        <source>the {0} from its first op to its last</source>
        <translation>从第一个算子到最后一个算子的 {0}</translation>
    </message>
    <message>
        <source>{0}, but the steps are too uneven to tell that from noise</source>
        <translation>{0}，但各步差异太大，无法与噪声区分</translation>
    </message>
    <message>
        <source>{0}; the costliest single collective is {1} ({2} of {3}).</source>
        <translation>{0}；最耗时的单个集合通信是 {1}（占{3}的 {2}）。</translation>
    </message>
    <message>
        <source>The time that each device&apos;s critical path spends in it, on whichever device it ran. So it can exceed the op&apos;s mean</source>
        <translation>每个设备的关键路径在其中花费的时间，不论它在哪个设备上运行。因此可能超过该算子的平均值</translation>
    </message>
    <message>
        <source>A mean per whole step and device</source>
        <translation>每个完整步、每个设备的平均值</translation>
    </message>
    <message>
        <source>All ops but communication</source>
        <translation>通信以外的所有算子</translation>
    </message>
    <message>
        <source>All {0} hosts behave alike.</source>
        <translation>全部 {0} 台主机表现一致。</translation>
    </message>
    <message>
        <source>Change begins</source>
        <translation>变化起点</translation>
    </message>
    <message>
        <source>Check that `ssh {0}` logs in without a question</source>
        <translation>请确认 `ssh {0}` 无需交互即可登录</translation>
    </message>
    <message>
        <source>Check that you may read it, and log in with `gcloud auth application-default login`</source>
        <translation>请确认你有读取权限，并用 `gcloud auth application-default login` 登录</translation>
    </message>
    <message>
        <source>Check that you may read it: rclone takes AWS_PROFILE or AWS_ACCESS_KEY_ID, and RCLONE_S3_ENDPOINT for a store other than Amazon&apos;s</source>
        <translation>请确认你有读取权限：rclone 使用 AWS_PROFILE 或 AWS_ACCESS_KEY_ID；非 Amazon 的存储还需要 RCLONE_S3_ENDPOINT</translation>
    </message>
    <message>
        <source>Difference</source>
        <translation>差值</translation>
    </message>
    <message>
        <source>Differs in</source>
        <translation>差异所在</translation>
    </message>
    <message>
        <source>Exposed communication, less the waiting</source>
        <translation>未被掩盖的通信，扣除等待</translation>
    </message>
    <message>
        <source>For other devices, in collectives</source>
        <translation>在集合通信中等待其他设备</translation>
    </message>
    <message>
        <source>From {0} on, the step takes {1} in place of {2} ({3})</source>
        <translation>从 {0} 起，步时由 {2} 变为 {1}（{3}）</translation>
    </message>
    <message>
        <source>Hosts of one group differ in the same way; those of group 0 in none</source>
        <translation>同组主机的差异方式相同；第 0 组没有差异</translation>
    </message>
    <message>
        <source>Hosts that behave alike, and outliers with what differs</source>
        <translation>表现一致的主机，以及异常主机的差异所在</translation>
    </message>
    <message>
        <source>Hosts that behave alike: {0} of {1}.</source>
        <translation>表现一致的主机：{1} 台中有 {0} 台。</translation>
    </message>
    <message>
        <source>In that part of the step</source>
        <translation>在该步的这一部分</translation>
    </message>
    <message>
        <source>List each step instead</source>
        <translation>改为列出每一步</translation>
    </message>
    <message>
        <source>Nothing is there. Check the path</source>
        <translation>该位置没有内容。请检查路径</translation>
    </message>
    <message>
        <source>Of the fullest allocator or, without one, of the largest program</source>
        <translation>最满的分配器的峰值；没有分配器时取最大程序的峰值</translation>
    </message>
    <message>
        <source>One run cannot be read. {0}.</source>
        <translation>有一次运行无法读取。{0}。</translation>
    </message>
    <message>
        <source>Other idle</source>
        <translation>其他空闲</translation>
    </message>
    <message>
        <source>Own time</source>
        <translation>自身耗时</translation>
    </message>
    <message>
        <source>Peak memory</source>
        <translation>内存峰值</translation>
    </message>
    <message>
        <source>Reading over ssh takes rclone 1.64 or later</source>
        <translation>通过 ssh 读取需要 rclone 1.64 或更高版本</translation>
    </message>
    <message>
        <source>Slowest</source>
        <translation>最慢</translation>
    </message>
    <message>
        <source>Summaries give the time that each finding affects. To forecast what it would win, open the events of some hosts.</source>
        <translation>摘要只给出每项诊断影响的时间。要预测收益，请打开部分主机的事件。</translation>
    </message>
    <message>
        <source>That is the largest of {0} changes.</source>
        <translation>这是 {0} 处变化中最大的一处。</translation>
    </message>
    <message>
        <source>The filter on ops does not apply to hosts.</source>
        <translation>算子筛选不适用于主机。</translation>
    </message>
    <message>
        <source>The run&apos;s events do not fit in memory, so its hosts were summarized one by one. `ridgeline-cli summarize` keeps the summaries, which open at once.</source>
        <translation>此运行的事件无法全部装入内存，因此已逐台主机生成摘要。`ridgeline-cli summarize` 可保存摘要，之后即可立即打开。</translation>
    </message>
    <message>
        <source>The step has another length from this run on, beyond the noise</source>
        <translation>从这次运行起，步时的变化超出了噪声</translation>
    </message>
    <message>
        <source>The step&apos;s length does not change at any run, beyond the noise.</source>
        <translation>在任何一次运行处，步时的变化都未超出噪声。</translation>
    </message>
    <message>
        <source>The step, less the wait for other devices in collectives</source>
        <translation>步时减去在集合通信中等待其他设备的时间</translation>
    </message>
    <message>
        <source>These runs have lost data, so no change is looked for in them: {0}.</source>
        <translation>这些运行有数据丢失，因此不在其中查找变化：{0}。</translation>
    </message>
    <message>
        <source>This run has one host.</source>
        <translation>此运行只有一台主机。</translation>
    </message>
    <message>
        <source>Typical</source>
        <translation>典型</translation>
    </message>
    <message>
        <source>What sets it apart from the middle host</source>
        <translation>它与居中主机的不同之处</translation>
    </message>
    <message>
        <source>a later version of Ridgeline wrote this summary</source>
        <translation>此摘要由更新版本的 Ridgeline 写出</translation>
    </message>
    <message>
        <source>a remote path cannot have &quot;..&quot; in it</source>
        <translation>远程路径中不能含有 &quot;..&quot;</translation>
    </message>
    <message>
        <source>a summary and a capture cannot be opened as one run. Summarize the capture too</source>
        <translation>摘要和采集不能作为同一次运行打开。请也为该采集生成摘要</translation>
    </message>
    <message>
        <source>clock speed</source>
        <translation>时钟频率</translation>
    </message>
    <message>
        <source>it has only totals or memory, and no time to sum up</source>
        <translation>它只有总计或内存信息，没有可汇总的时间</translation>
    </message>
    <message>
        <source>it is no summary, so it is not replaced</source>
        <translation>它不是摘要，因此不会被替换</translation>
    </message>
    <message>
        <source>it was listed, but did not arrive</source>
        <translation>它已列出，但未能下载</translation>
    </message>
    <message>
        <source>network</source>
        <translation>网络</translation>
    </message>
    <message>
        <source>no file there is named as a profiler&apos;s. Check the path, or name one file</source>
        <translation>该位置没有按分析器方式命名的文件。请检查路径，或指定单个文件</translation>
    </message>
    <message>
        <source>no host &quot;{0}&quot; there; by their files&apos; names there are {1}</source>
        <translation>该位置没有主机 &quot;{0}&quot;；按文件名有 {1}</translation>
    </message>
    <message>
        <source>no run &quot;{0}&quot;; there are {1}</source>
        <translation>没有运行 &quot;{0}&quot;；现有 {1}</translation>
    </message>
    <message>
        <source>op rules cannot change summaries. Give them to `summarize`</source>
        <translation>算子规则无法改变摘要。请把它们交给 `summarize`</translation>
    </message>
    <message>
        <source>rclone cannot read it ({0}). {1}</source>
        <translation>rclone 无法读取它（{0}）。{1}</translation>
    </message>
    <message>
        <source>rclone&apos;s list of files cannot be understood</source>
        <translation>无法解析 rclone 的文件列表</translation>
    </message>
    <message>
        <source>reading from a bucket or another machine takes rclone. Install it (rclone.org), or copy the files here</source>
        <translation>从存储桶或其他机器读取需要 rclone。请安装它（rclone.org），或把文件复制到本机</translation>
    </message>
    <message>
        <source>remote runs cannot be joined; choose one</source>
        <translation>远程运行不能合并；请选择一个</translation>
    </message>
    <message>
        <source>the capture lies there. Choose a folder of its own for the summaries</source>
        <translation>采集就在该处。请为摘要另选一个文件夹</translation>
    </message>
    <message>
        <source>these are summaries already. To merge them, name a file that ends in .ridgesum</source>
        <translation>这些已经是摘要。要合并它们，请指定以 .ridgesum 结尾的文件</translation>
    </message>
    <message>
        <source>this host was summarized from standard input, so nothing tells where its events are</source>
        <translation>此主机的摘要来自标准输入，因此无法得知其事件在哪里</translation>
    </message>
    <message>
        <source>this summary is damaged or cut off. Summarize its host again</source>
        <translation>此摘要已损坏或被截断。请重新为其主机生成摘要</translation>
    </message>
    <message>
        <source>this takes {0}, and the cache holds {1}. Choose fewer hosts, summarize the run, or raise RIDGELINE_CACHE_GB</source>
        <translation>这需要 {0}，而缓存容量为 {1}。请少选一些主机、为该运行生成摘要，或调高 RIDGELINE_CACHE_GB</translation>
    </message>
    <message>
        <source>{0} less compute</source>
        <translation>计算少 {0}</translation>
    </message>
    <message>
        <source>{0} less in transfers</source>
        <translation>传输少 {0}</translation>
    </message>
    <message>
        <source>{0} less waiting for input</source>
        <translation>等待输入少 {0}</translation>
    </message>
    <message>
        <source>{0} less waiting for the host</source>
        <translation>等待主机少 {0}</translation>
    </message>
    <message>
        <source>{0} more compute</source>
        <translation>计算多 {0}</translation>
    </message>
    <message>
        <source>{0} more compute, at a lower clock speed</source>
        <translation>时钟频率较低，计算多 {0}</translation>
    </message>
    <message>
        <source>{0} more hosts were not fetched. No device of theirs is compared or waited for.</source>
        <translation>另有 {0} 台主机未下载。其设备不参与比较，也不计入等待。</translation>
    </message>
    <message>
        <source>{0} more in transfers</source>
        <translation>传输多 {0}</translation>
    </message>
    <message>
        <source>{0} more waiting for input</source>
        <translation>等待输入多 {0}</translation>
    </message>
    <message>
        <source>{0} more waiting for the host</source>
        <translation>等待主机多 {0}</translation>
    </message>
    <message>
        <source>{0}, mostly through {1} time.</source>
        <translation>{0}，主要来自{1}时间。</translation>
    </message>
    <message>
        <source>it holds the summaries of another run: {0}. Choose a new folder</source>
        <translation>其中已有另一次运行的摘要：{0}。请选择新的文件夹</translation>
    </message>
    <message>
        <source>the events of {0} are no longer there. Open its capture where it is now, or summarize that again</source>
        <translation>{0} 的事件已不在原处。请从现在的位置打开其采集文件，或重新生成摘要</translation>
    </message>
    <message>
        <source>the run is open as summaries, which have no single events, and sum ops and idle time only over all steps and all devices of a host. For this, open the events of some hosts</source>
        <translation>此运行以摘要形式打开，摘要不含单个事件，算子和空闲时间只按主机的所有步和所有设备汇总。如需查看，请打开部分主机的事件</translation>
    </message>
    <message>
        <source>these summaries are of several runs: {0}. Summarize each run into a folder of its own</source>
        <translation>这些摘要来自多次运行：{0}。请将每次运行的摘要放入各自的文件夹</translation>
    </message>
    <message>
        <source>this is no longer the capture that {0} was summarized from. Summarize it again</source>
        <translation>这已不是生成 {0} 摘要时的采集文件。请重新生成摘要</translation>
    </message>
    <message>
        <source>{0} and {1} are of jobs of different sizes</source>
        <translation>{0} 和 {1} 来自规模不同的作业</translation>
    </message>
    <message>
        <source>{0} and {1} are of the same rank</source>
        <translation>{0} 和 {1} 属于同一个 rank</translation>
    </message>
    <message>
        <source>{0} and {1} were recorded at different times</source>
        <translation>{0} 和 {1} 的记录时间不同</translation>
    </message>
    <message>
        <source>(at a barrier)</source>
        <translation>（在屏障处）</translation>
    </message>
    <message>
        <source>(between slices)</source>
        <translation>（切片之间）</translation>
    </message>
    <message>
        <source>A TPU core was waiting for the other cores, or for a sync flag</source>
        <translation>TPU 核心在等待其他核心或同步标志</translation>
    </message>
    <message>
        <source>A TPU from v6e on records them with the profiler option tpu_perf_counters.</source>
        <translation>v6e 及更新的 TPU 可通过分析器选项 tpu_perf_counters 记录计数器。</translation>
    </message>
    <message>
        <source>A program begins only once all cores have it. Look at what the late core&apos;s host does meanwhile: input, logging, checkpoints or compilation. If all cores here wait, the late one is on a host that the capture lacks.</source>
        <translation>所有核心都拿到程序后，程序才会开始。请查看迟到核心的主机此时在做什么：输入、日志、检查点或编译。如果这里的核心都在等待，则迟到的核心位于采集中没有的主机上。</translation>
    </message>
    <message>
        <source>According to</source>
        <translation>依据</translation>
    </message>
    <message>
        <source>At barriers</source>
        <translation>在屏障处</translation>
    </message>
    <message>
        <source>Barrier</source>
        <translation>屏障</translation>
    </message>
    <message>
        <source>Between slices</source>
        <translation>切片之间</translation>
    </message>
    <message>
        <source>Blocked in a collective or barrier before the last device had come</source>
        <translation>最后一个设备到达之前，阻塞在集合通信或屏障中的时间</translation>
    </message>
    <message>
        <source>Busy</source>
        <translation>忙碌</translation>
    </message>
    <message>
        <source>By Megascale&apos;s id: its slice times 100000, plus its place in the slice</source>
        <translation>Megascale 的编号：切片号乘以 100000，再加上在切片中的位置</translation>
    </message>
    <message>
        <source>By the cost model, to hold against the matrix unit&apos;s use</source>
        <translation>按开销模型计算，可与矩阵单元的使用率对照</translation>
    </message>
    <message>
        <source>Cause of idle time</source>
        <translation>空闲原因</translation>
    </message>
    <message>
        <source>Cores wait {0} at barriers, and none of these stands out as late.</source>
        <translation>核心在屏障处等待 {0}，其中没有明显迟到的核心。</translation>
    </message>
    <message>
        <source>Cores wait {0} at barriers, mostly for {1}, which begins its programs later.</source>
        <translation>核心在屏障处等待 {0}，主要是在等较晚开始程序的 {1}。</translation>
    </message>
    <message>
        <source>Counter</source>
        <translation>计数器</translation>
    </message>
    <message>
        <source>Counters</source>
        <translation>计数器</translation>
    </message>
    <message>
        <source>EUP instructions</source>
        <translation>EUP 指令</translation>
    </message>
    <message>
        <source>Each Megascale transfer&apos;s slack, stall and slowest peer</source>
        <translation>每个 Megascale 传输的余量、停顿和最慢的对端</translation>
    </message>
    <message>
        <source>Each device&apos;s counters: its units&apos; use, power and throttling</source>
        <translation>每个设备的计数器：各单元的使用率、功耗和降频</translation>
    </message>
    <message>
        <source>FLOPs of peak</source>
        <translation>FLOP 占峰值</translation>
    </message>
    <message>
        <source>Fills</source>
        <translation>回填</translation>
    </message>
    <message>
        <source>For each device: its network bytes over its mean slack</source>
        <translation>每个设备的网络字节数除以其平均余量</translation>
    </message>
    <message>
        <source>From hardware counters: over the whole capture, or in a selection where they were sampled</source>
        <translation>来自硬件计数器：针对整个采集，或有采样的所选范围</translation>
    </message>
    <message>
        <source>From other devices, as the hosts recorded it</source>
        <translation>来自其他设备，按主机的记录</translation>
    </message>
    <message>
        <source>From the start of its send to the end of its recv-done</source>
        <translation>从 send 开始到 recv-done 结束</translation>
    </message>
    <message>
        <source>HBM, measured (%)</source>
        <translation>HBM，实测（%）</translation>
    </message>
    <message>
        <source>HBM, measured</source>
        <translation>HBM，实测</translation>
    </message>
    <message>
        <source>Idle time per whole step and device</source>
        <translation>每个完整步、每个设备的空闲时间</translation>
    </message>
    <message>
        <source>In collectives and barriers that it came to last, summed over the devices that waited</source>
        <translation>在它最后到达的集合通信和屏障中，所有等待设备的时间之和</translation>
    </message>
    <message>
        <source>In the ops that start its program and wait for it. A program&apos;s longest op stands for it</source>
        <translation>启动并等待其程序的算子所用的时间。程序由其最长的算子代表</translation>
    </message>
    <message>
        <source>Its runs of collectives and barriers that were matched with other devices&apos;</source>
        <translation>与其他设备匹配上的集合通信和屏障的次数</translation>
    </message>
    <message>
        <source>Its sender</source>
        <translation>发送方</translation>
    </message>
    <message>
        <source>Its time on the network, and any difference between the two hosts&apos; clocks</source>
        <translation>在网络上的时间，加上两台主机的时钟差</translation>
    </message>
    <message>
        <source>Late for the others</source>
        <translation>比其他设备迟到</translation>
    </message>
    <message>
        <source>Least</source>
        <translation>最小</translation>
    </message>
    <message>
        <source>List each op&apos;s use of the units instead</source>
        <translation>改为列出每个算子对各单元的使用率</translation>
    </message>
    <message>
        <source>MXU instructions</source>
        <translation>MXU 指令</translation>
    </message>
    <message>
        <source>Matrix unit in A</source>
        <translation>A 的矩阵单元</translation>
    </message>
    <message>
        <source>Matrix unit in B</source>
        <translation>B 的矩阵单元</translation>
    </message>
    <message>
        <source>Matrix unit</source>
        <translation>矩阵单元</translation>
    </message>
    <message>
        <source>Matrix units, measured (%)</source>
        <translation>矩阵单元，实测（%）</translation>
    </message>
    <message>
        <source>Most of it is between slices. Give each transfer more work to hide behind, or send less: keep only data parallelism across slices, accumulate gradients, or reduce in a narrower type.</source>
        <translation>大部分发生在切片之间。请用更多计算来掩盖每次传输，或减少发送量：切片之间只做数据并行、累积梯度，或用更窄的类型做归约。</translation>
    </message>
    <message>
        <source>Most</source>
        <translation>最大</translation>
    </message>
    <message>
        <source>Network bytes</source>
        <translation>网络字节数</translation>
    </message>
    <message>
        <source>No TPU kernel in this capture has named regions.</source>
        <translation>此采集中没有带命名区域的 TPU 内核。</translation>
    </message>
    <message>
        <source>No collective in this capture runs between TPU slices.</source>
        <translation>此采集中没有在 TPU 切片之间进行的集合通信。</translation>
    </message>
    <message>
        <source>No op in this capture ran on a TPU&apos;s SparseCore.</source>
        <translation>此采集中没有算子在 TPU 的 SparseCore 上运行。</translation>
    </message>
    <message>
        <source>No op is covered by samples of its units&apos; use. From v7x on, the profiler option tpu_enable_kernel_profiling records them.</source>
        <translation>没有算子被单元使用率的采样覆盖。从 v7x 起，可用分析器选项 tpu_enable_kernel_profiling 记录。</translation>
    </message>
    <message>
        <source>Nsight Systems records them with --gpu-metrics-devices.</source>
        <translation>Nsight Systems 可通过 --gpu-metrics-devices 记录计数器。</translation>
    </message>
    <message>
        <source>Observed</source>
        <translation>观测时长</translation>
    </message>
    <message>
        <source>Of a count; a level has none</source>
        <translation>仅计数有总和，电平量没有</translation>
    </message>
    <message>
        <source>Of a level over time, and of a count over its samples</source>
        <translation>电平量按时间平均，计数按采样平均</translation>
    </message>
    <message>
        <source>Of all tiles, from hardware counters over the whole capture</source>
        <translation>所有 tile 的合计，来自整个采集的硬件计数器</translation>
    </message>
    <message>
        <source>Of kernel</source>
        <translation>占内核</translation>
    </message>
    <message>
        <source>Of the exposed time</source>
        <translation>占暴露时间</translation>
    </message>
    <message>
        <source>Of vector registers to memory</source>
        <translation>向量寄存器溢出到内存的次数</translation>
    </message>
    <message>
        <source>On sync flags</source>
        <translation>等待同步标志</translation>
    </message>
    <message>
        <source>On the SparseCores</source>
        <translation>在 SparseCore 上</translation>
    </message>
    <message>
        <source>Outside the regions within it</source>
        <translation>不含其内部区域</translation>
    </message>
    <message>
        <source>Part of its kernel&apos;s time, and never added to it</source>
        <translation>属于其内核时间的一部分，不会另行累加</translation>
    </message>
    <message>
        <source>Per op</source>
        <translation>按算子</translation>
    </message>
    <message>
        <source>Per whole step and device</source>
        <translation>每个完整步、每个设备</translation>
    </message>
    <message>
        <source>Put jax.named_scope in a Pallas kernel, and --xla_xprof_enable_custom_call_tracing=true in LIBTPU_INIT_ARGS.</source>
        <translation>请在 Pallas 内核中使用 jax.named_scope，并在 LIBTPU_INIT_ARGS 中加入 --xla_xprof_enable_custom_call_tracing=true。</translation>
    </message>
    <message>
        <source>Rate that hides it</source>
        <translation>掩盖所需速率</translation>
    </message>
    <message>
        <source>Received</source>
        <translation>已接收</translation>
    </message>
    <message>
        <source>Region</source>
        <translation>区域</translation>
    </message>
    <message>
        <source>Regions</source>
        <translation>区域</translation>
    </message>
    <message>
        <source>Rendezvous</source>
        <translation>会合点</translation>
    </message>
    <message>
        <source>SALU instructions</source>
        <translation>SALU 指令</translation>
    </message>
    <message>
        <source>Samples</source>
        <translation>采样数</translation>
    </message>
    <message>
        <source>Scalar unit</source>
        <translation>标量单元</translation>
    </message>
    <message>
        <source>Sender&apos;s device</source>
        <translation>发送方设备</translation>
    </message>
    <message>
        <source>Skipped clocks (%)</source>
        <translation>跳过的时钟（%）</translation>
    </message>
    <message>
        <source>Skipped clocks</source>
        <translation>跳过的时钟</translation>
    </message>
    <message>
        <source>Slack in A</source>
        <translation>A 的余量</translation>
    </message>
    <message>
        <source>Slack in B</source>
        <translation>B 的余量</translation>
    </message>
    <message>
        <source>Slack</source>
        <translation>余量</translation>
    </message>
    <message>
        <source>Slices</source>
        <translation>切片数</translation>
    </message>
    <message>
        <source>Slowest message</source>
        <translation>最慢的消息</translation>
    </message>
    <message>
        <source>SparseCore op</source>
        <translation>SparseCore 算子</translation>
    </message>
    <message>
        <source>SparseCore</source>
        <translation>SparseCore</translation>
    </message>
    <message>
        <source>SparseCores</source>
        <translation>SparseCore 数</translation>
    </message>
    <message>
        <source>Spills</source>
        <translation>溢出</translation>
    </message>
    <message>
        <source>Stall between slices</source>
        <translation>切片之间的停顿</translation>
    </message>
    <message>
        <source>Stall</source>
        <translation>停顿</translation>
    </message>
    <message>
        <source>Start them earlier, so that other work hides them: for embeddings, pipeline the lookup with the dense layers. If the SparseCores are busy all the time, give them less.</source>
        <translation>请更早启动它们，让其他计算将其掩盖：对于嵌入，可让查表与稠密层流水执行。如果 SparseCore 一直忙碌，请减少其工作量。</translation>
    </message>
    <message>
        <source>Summed over a device&apos;s SparseCores, and in no budget</source>
        <translation>设备上各 SparseCore 之和，不计入时间构成</translation>
    </message>
    <message>
        <source>TensorCore waits</source>
        <translation>TensorCore 等待</translation>
    </message>
    <message>
        <source>That a device sends in one run</source>
        <translation>一个设备每次发送的字节数</translation>
    </message>
    <message>
        <source>The SparseCores&apos; ops, and how long the TensorCore waits for them</source>
        <translation>SparseCore 的算子，以及 TensorCore 等待它们的时间</translation>
    </message>
    <message>
        <source>The TensorCore waits for ops on the SparseCores for {0}.</source>
        <translation>TensorCore 等待 SparseCore 上的算子 {0}。</translation>
    </message>
    <message>
        <source>The TensorCore waits for the SparseCores</source>
        <translation>TensorCore 在等待 SparseCore</translation>
    </message>
    <message>
        <source>The capture does not name the mesh&apos;s axes. Give the mesh, such as data=2,model=4.</source>
        <translation>采集中没有网格轴的名称。请给出网格，例如 data=2,model=4。</translation>
    </message>
    <message>
        <source>The capture has no counters of a device.</source>
        <translation>采集中没有设备的计数器。</translation>
    </message>
    <message>
        <source>The capture has no network messages for these devices, so the slowest peer is unknown.</source>
        <translation>采集中没有这些设备的网络消息，因此最慢的对端未知。</translation>
    </message>
    <message>
        <source>The chip is at its limit of power or heat. If only some chips are, have that machine replaced. If all are, a faster kernel wins less than it should, and narrower types or less work win more.</source>
        <translation>芯片已达到功耗或温度上限。如果只有部分芯片如此，请更换该机器。如果全部如此，加快内核的收益会打折扣，而使用更窄的类型或减少工作量收益更大。</translation>
    </message>
    <message>
        <source>The chip&apos;s firmware reports throttling. The capture does not say what that costs.</source>
        <translation>芯片固件报告了降频。采集没有说明其代价。</translation>
    </message>
    <message>
        <source>The clock runs {0} under its nominal speed while ops work. That costs up to {1}.</source>
        <translation>算子工作时，时钟比标称频率低 {0}。代价最多为 {1}。</translation>
    </message>
    <message>
        <source>The compiler&apos;s utilisation series (MXU, Vector ALU and so on) have busy samples that last less than their bundles need. Their times cannot be right, so they have no means here.</source>
        <translation>编译器的利用率序列（MXU、Vector ALU 等）中，忙碌采样的持续时间短于其指令包所需的时间。这些时间不可能正确，因此这里不给出平均值。</translation>
    </message>
    <message>
        <source>The core skips {0} of its clock cycles. That costs up to {1}.</source>
        <translation>核心跳过了 {0} 的时钟周期。代价最多为 {1}。</translation>
    </message>
    <message>
        <source>The core that came last to the barrier in this gap</source>
        <translation>此间隙中最后到达屏障的核心</translation>
    </message>
    <message>
        <source>The core&apos;s time in its send, its recv and their dones</source>
        <translation>核心在 send、recv 及其 done 中的时间</translation>
    </message>
    <message>
        <source>The cores wait for each other</source>
        <translation>核心在相互等待</translation>
    </message>
    <message>
        <source>The counters that were read once for the whole capture are left out of a selection.</source>
        <translation>针对整个采集只读取一次的计数器不计入所选范围。</translation>
    </message>
    <message>
        <source>The device is idle for {0} at barriers between TPU cores, or on sync flags.</source>
        <translation>设备在 TPU 核心之间的屏障或同步标志处空闲 {0}。</translation>
    </message>
    <message>
        <source>The hardware&apos;s counts, which cover the matrix and the vector unit, or the compiler&apos;s schedule</source>
        <translation>硬件计数（涵盖矩阵单元和向量单元），或编译器的调度</translation>
    </message>
    <message>
        <source>The mean over time and devices</source>
        <translation>按时间和设备的平均值</translation>
    </message>
    <message>
        <source>The mesh names nothing: it has {0} devices, and the collectives run on {1}.</source>
        <translation>该网格无法命名任何轴：它有 {0} 个设备，而集合通信在 {1} 个设备上运行。</translation>
    </message>
    <message>
        <source>The mesh names nothing: no collective here lists its devices.</source>
        <translation>该网格无法命名任何轴：这里的集合通信都没有列出其设备。</translation>
    </message>
    <message>
        <source>The other work from its send to its recv-done, which can hide it</source>
        <translation>从 send 到 recv-done 之间可用来掩盖它的其他工作</translation>
    </message>
    <message>
        <source>The part of its waiting that is at barriers between TPU cores</source>
        <translation>其等待中发生在 TPU 核心之间屏障处的部分</translation>
    </message>
    <message>
        <source>The share of the core&apos;s clock cycles that throttling left out, over the whole capture</source>
        <translation>整个采集中因降频而跳过的核心时钟周期的比例</translation>
    </message>
    <message>
        <source>The share of the time in which a SparseCore runs any op</source>
        <translation>SparseCore 运行算子的时间占比</translation>
    </message>
    <message>
        <source>The unit&apos;s use, weighted by time</source>
        <translation>该单元按时间加权的使用率</translation>
    </message>
    <message>
        <source>The {0} axis costs {1}.</source>
        <translation>{0} 轴的代价为 {1}。</translation>
    </message>
    <message>
        <source>The {0} axis costs {1}; {2}.</source>
        <translation>{0} 轴的代价为 {1}；{2}。</translation>
    </message>
    <message>
        <source>Those that begin in it. The profiler interpolates their times</source>
        <translation>在其中开始的指令。它们的时间由分析器插值得到</translation>
    </message>
    <message>
        <source>Throttling slows the chip down</source>
        <translation>降频拖慢了芯片</translation>
    </message>
    <message>
        <source>Time and use of each unit in the named regions of Pallas kernels</source>
        <translation>Pallas 内核中各命名区域的时间和各单元使用率</translation>
    </message>
    <message>
        <source>Unit</source>
        <translation>单位</translation>
    </message>
    <message>
        <source>Use of the units</source>
        <translation>各单元的使用率</translation>
    </message>
    <message>
        <source>VALU instructions</source>
        <translation>VALU 指令</translation>
    </message>
    <message>
        <source>VLD instructions</source>
        <translation>VLD 指令</translation>
    </message>
    <message>
        <source>VST instructions</source>
        <translation>VST 指令</translation>
    </message>
    <message>
        <source>Vector loads</source>
        <translation>向量加载</translation>
    </message>
    <message>
        <source>Vector slots, measured</source>
        <translation>向量槽位，实测</translation>
    </message>
    <message>
        <source>Vector stores</source>
        <translation>向量存储</translation>
    </message>
    <message>
        <source>Vector unit</source>
        <translation>向量单元</translation>
    </message>
    <message>
        <source>Vector unit, measured (%)</source>
        <translation>向量单元，实测（%）</translation>
    </message>
    <message>
        <source>Vector unit, measured</source>
        <translation>向量单元，实测</translation>
    </message>
    <message>
        <source>Waited for in A</source>
        <translation>A 中的等待</translation>
    </message>
    <message>
        <source>Waited for in B</source>
        <translation>B 中的等待</translation>
    </message>
    <message>
        <source>Waited for</source>
        <translation>等待对象</translation>
    </message>
    <message>
        <source>With the ops, list each kernel&apos;s regions</source>
        <translation>在列出算子的同时列出每个内核的区域</translation>
    </message>
    <message>
        <source>With the regions within it, per whole step and device</source>
        <translation>含其内部区域，每个完整步、每个设备</translation>
    </message>
    <message>
        <source>Within the op</source>
        <translation>算子内部</translation>
    </message>
    <message>
        <source>XLU instructions</source>
        <translation>XLU 指令</translation>
    </message>
    <message>
        <source>&quot;{0}&quot; is no mesh. Give each axis with its size, in the mesh&apos;s order: data=2,model=4</source>
        <translation>“{0}”不是网格。请按网格的顺序给出每个轴及其大小：data=2,model=4</translation>
    </message>
    <message>
        <source>along {0}</source>
        <translation>沿 {0}</translation>
    </message>
    <message>
        <source>came last to {0} of {1} barriers, and kept the others waiting for {2}</source>
        <translation>在 {1} 次屏障中有 {0} 次最后到达，使其他核心等待 {2}</translation>
    </message>
    <message>
        <source>hardware</source>
        <translation>硬件</translation>
    </message>
    <message>
        <source>mean {0}, at most {1}, on {2}</source>
        <translation>平均 {0}，最高 {1}，位于 {2}</translation>
    </message>
    <message>
        <source>schedule</source>
        <translation>调度</translation>
    </message>
    <message>
        <source>{0} waits for its pipeline&apos;s copies for {1} of its time. Give each block more work for its bytes, or buffer more blocks.</source>
        <translation>{0} 有 {1} 的时间在等待其流水线的拷贝。请提高每个块每字节的计算量，或缓冲更多的块。</translation>
    </message>
    <message>
        <source>{0}, mostly at barriers, waiting for other cores.</source>
        <translation>{0}，主要是在屏障处等待其他核心。</translation>
    </message>
    <message>
        <source>The op, as name or module/name (default: the longest with figures)</source>
        <translation>算子，写作 name 或 module/name（默认：有数据的最长算子）</translation>
    </message>
    <message>
        <source>Which device the others wait for</source>
        <translation>其他设备在等哪个设备</translation>
    </message>
    <message>
        <source>A part of their name</source>
        <translation>名称的一部分</translation>
    </message>
    <message>
        <source>The profiler slows every launch, so time the step without it: at most that time less the device&apos;s busy time can be won.</source>
        <translation>分析器会拖慢每次启动，请在不开分析器时测量步长：最多只能节省该时间减去设备繁忙时间的部分。</translation>
    </message>
    <message>
        <source>Step {0} takes {1}, where the median is {2}. Such a step outweighs the usual ones in every mean, so select another to see one of those.</source>
        <translation>第 {0} 步耗时 {1}，而中位数为 {2}。这样的步在所有平均值中都压过了通常的步，请选择另一步来查看通常的情况。</translation>
    </message>
    <message>
        <source>That is of the profiled step: the profiler slows the host, so the real job wins less.</source>
        <translation>这是就被分析的步而言：分析器会拖慢主机，因此实际作业的收益更小。</translation>
    </message>
    <message>
        <source>Some library kernels in replayed graphs fit no instruction for sure, so they have no costs or scope. To get them, capture with --xla_gpu_enable_command_buffer= in XLA_FLAGS, which turns graphs off.</source>
        <translation>重放的图中，部分库内核无法确定对应哪条指令，因此没有工作量和作用域。要获得它们，请在 XLA_FLAGS 中加上 --xla_gpu_enable_command_buffer= 以关闭图后再采集。</translation>
    </message>
    <message>
        <source>The capture has the HLO of other programs but not of {0}, so those ops lack source lines and their categories come from their names. XLA records none for the trials of its autotuner. For the job&apos;s own programs, give every host the profiler option enable_hlo_proto.</source>
        <translation>采集数据中有其他程序的 HLO，但没有 {0} 的，因此这些算子没有源码行，类别也只能由名称推断。XLA 不会为自动调优的试运行记录 HLO。对于作业自身的程序，请在每台主机上启用采集选项 enable_hlo_proto。</translation>
    </message>
</context>
<context>
    <name>ridgeline::AnalysisPage</name>
    <message>
        <source>Working…</source>
        <translation>正在处理…</translation>
    </message>
    <message>
        <source>This view could not be computed</source>
        <translation>无法计算此视图</translation>
    </message>
    <message>
        <source>op</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>category</source>
        <translation>类别</translation>
    </message>
    <message>
        <source>scope</source>
        <translation>作用域</translation>
    </message>
    <message>
        <source>source line</source>
        <translation>源码行</translation>
    </message>
    <message>
        <source>kind</source>
        <translation>种类</translation>
    </message>
    <message>
        <source>name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>buffer</source>
        <translation>缓冲区</translation>
    </message>
    <message>
        <source>role</source>
        <translation>用途</translation>
    </message>
    <message>
        <source>shape</source>
        <translation>形状</translation>
    </message>
    <message>
        <source>lifetime</source>
        <translation>生命周期</translation>
    </message>
    <message>
        <source>Nothing stands out</source>
        <translation>没有明显问题</translation>
    </message>
    <message>
        <source>Nothing in this selection</source>
        <translation>所选范围内没有内容</translation>
    </message>
    <message>
        <source>Nothing that this view lists lies in the selected time and passes the filters.</source>
        <translation>此视图所列的内容中，没有位于所选时间内且符合筛选条件的。</translation>
    </message>
    <message>
        <source>Clear the Selection</source>
        <translation>清除选择</translation>
    </message>
    <message>
        <source>Open the Timeline</source>
        <translation>打开时间线</translation>
    </message>
    <message>
        <source>family</source>
        <translation>算子族</translation>
    </message>
    <message>
        <source>program name</source>
        <translation>程序名</translation>
    </message>
    <message>
        <source>Not in this capture</source>
        <translation>此采集中没有相关数据</translation>
    </message>
    <message>
        <source>Nothing in the whole steps</source>
        <translation>完整的步中没有内容</translation>
    </message>
    <message>
        <source>Means per step leave out what ran before, after or in a step that the capture cuts.</source>
        <translation>每步平均值不含各步之前、之后以及被截断的步中运行的内容。</translation>
    </message>
    <message>
        <source>Show Totals</source>
        <translation>显示总计</translation>
    </message>
    <message>
        <source>Nothing that this view lists ran on a device.</source>
        <translation>此视图所列的内容都没有在设备上运行。</translation>
    </message>
    <message>
        <source>Totals of %1</source>
        <translation>总计：%1</translation>
    </message>
    <message>
        <source>Per device, over %1</source>
        <translation>每个设备，基于 %1</translation>
    </message>
    <message>
        <source>Per step and device, over %1</source>
        <translation>每步、每个设备，基于 %1</translation>
    </message>
    <message>
        <source>Add time on the critical path</source>
        <translation>显示关键路径耗时</translation>
    </message>
    <message>
        <source>Not in the summaries</source>
        <translation>摘要中没有此内容</translation>
    </message>
    <message>
        <source>Choose Hosts…</source>
        <translation>选择主机…</translation>
    </message>
    <message>
        <source>mesh axis</source>
        <translation>网格轴</translation>
    </message>
</context>
<context>
    <name>ridgeline::BookmarkMenu</name>
    <message>
        <source>Bookmarks</source>
        <translation>书签</translation>
    </message>
    <message>
        <source>Edit Note</source>
        <translation>编辑备注</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Bookmark</source>
        <translation>书签</translation>
    </message>
    <message>
        <source>Your note on the time at %1:</source>
        <translation>对 %1 处的备注：</translation>
    </message>
</context>
<context>
    <name>ridgeline::BottleneckPage</name>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>%1 at the roof</source>
        <translation>理论最短耗时 %1</translation>
    </message>
    <message>
        <source>the mean</source>
        <translation>平均值</translation>
    </message>
    <message>
        <source>bound by %1</source>
        <translation>受限于%1</translation>
    </message>
    <message>
        <source>needs costs and hardware</source>
        <translation>需要工作量和硬件信息</translation>
    </message>
    <message>
        <source>which has %1</source>
        <translation>其速率为 %1</translation>
    </message>
    <message>
        <source>at %1 occupancy</source>
        <translation>占用率 %1</translation>
    </message>
    <message>
        <source>of %1 blocks</source>
        <translation>共 %1 个线程块</translation>
    </message>
    <message>
        <source>This is the longest op. Click another in any view</source>
        <translation>这是耗时最长的算子。可在任意视图中点击其他算子</translation>
    </message>
</context>
<context>
    <name>ridgeline::BudgetBars</name>
    <message>
        <source>Change</source>
        <translation>变化</translation>
    </message>
    <message>
        <source>A step of A and of B</source>
        <translation>A 与 B 的单步耗时</translation>
    </message>
</context>
<context>
    <name>ridgeline::CaptureState</name>
    <message>
        <source>Show on Timeline</source>
        <translation>在时间线上显示</translation>
    </message>
    <message>
        <source>Select in All Views</source>
        <translation>在所有视图中选择</translation>
    </message>
    <message>
        <source>Show in Layers</source>
        <translation>在“层”中显示</translation>
    </message>
    <message>
        <source>Show on Roofline</source>
        <translation>在 Roofline 上显示</translation>
    </message>
    <message>
        <source>Show in Ops</source>
        <translation>在“算子”中显示</translation>
    </message>
    <message>
        <source>Show Its Bottleneck</source>
        <translation>显示其瓶颈</translation>
    </message>
    <message>
        <source>Show in HLO Graph</source>
        <translation>在 HLO 图中显示</translation>
    </message>
    <message>
        <source>Treat as…</source>
        <translation>视为…</translation>
    </message>
    <message>
        <source>Show Its Executions</source>
        <translation>显示其各次执行</translation>
    </message>
    <message>
        <source>What If…</source>
        <translation>假设分析…</translation>
    </message>
    <message>
        <source>List Its Calls</source>
        <translation>列出它的调用</translation>
    </message>
    <message>
        <source>Filter All Views to %1</source>
        <translation>所有视图只看 %1</translation>
    </message>
    <message>
        <source>This run is open as summaries. They hold whole steps, on all devices of a host, and no single events. For more, open the events of some hosts.</source>
        <translation>此运行以摘要形式打开。摘要只含完整的步，按主机的全部设备汇总，不含单个事件。要看更多，请打开部分主机的事件。</translation>
    </message>
</context>
<context>
    <name>ridgeline::ChangeInspector</name>
    <message>
        <source>Close the inspector</source>
        <translation>关闭详情面板</translation>
    </message>
    <message>
        <source>Open it in A</source>
        <translation>在 A 中打开</translation>
    </message>
    <message>
        <source>Open it in B</source>
        <translation>在 B 中打开</translation>
    </message>
    <message>
        <source>List its ops</source>
        <translation>列出它的算子</translation>
    </message>
</context>
<context>
    <name>ridgeline::ChangesPanel</name>
    <message>
        <source>The Host</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Chip</source>
        <translation>芯片</translation>
    </message>
    <message>
        <source>On the same chip</source>
        <translation>在同一芯片上</translation>
    </message>
    <message>
        <source>On %1</source>
        <translation>在 %1 上</translation>
    </message>
    <message>
        <source>Scale</source>
        <translation>缩放</translation>
    </message>
    <message>
        <source>or right-click an op, a layer or a host function in any view</source>
        <translation>或在任意视图中右键单击算子、层或主机函数</translation>
    </message>
    <message>
        <source>No op in this capture communicates</source>
        <translation>此采集中没有通信算子</translation>
    </message>
    <message>
        <source>No launch overhead</source>
        <translation>无下发开销</translation>
    </message>
    <message>
        <source>Launching takes no time, as with CUDA graphs</source>
        <translation>下发不耗时，如同使用 CUDA 图</translation>
    </message>
    <message>
        <source>No syncs</source>
        <translation>无同步</translation>
    </message>
    <message>
        <source>The host never waits for a result</source>
        <translation>主机从不等待结果</translation>
    </message>
    <message>
        <source>No straggler</source>
        <translation>无慢节点</translation>
    </message>
    <message>
        <source>No rank is slower than the middle one</source>
        <translation>没有哪个 rank 比居中的那个更慢</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>of its time</source>
        <translation>（相对原耗时）</translation>
    </message>
    <message>
        <source>Ops at their roof</source>
        <translation>算子达到上限</translation>
    </message>
    <message>
        <source>Every op runs as fast as the hardware allows</source>
        <translation>每个算子都以硬件允许的最快速度运行</translation>
    </message>
    <message>
        <source>Links twice as fast</source>
        <translation>链路带宽加倍</translation>
    </message>
    <message>
        <source>The interconnect has twice the bandwidth</source>
        <translation>互连带宽加倍</translation>
    </message>
</context>
<context>
    <name>ridgeline::ComparePage</name>
    <message>
        <source>Filter ops</source>
        <translation>筛选算子</translation>
    </message>
    <message>
        <source>Changes by layer</source>
        <translation>各层的变化</translation>
    </message>
    <message>
        <source>Changes by op</source>
        <translation>各算子的变化</translation>
    </message>
    <message>
        <source>Changes by kind</source>
        <translation>各种类的变化</translation>
    </message>
    <message>
        <source>Changes by category</source>
        <translation>各类别的变化</translation>
    </message>
    <message>
        <source>Changes by collective</source>
        <translation>各集合通信的变化</translation>
    </message>
    <message>
        <source>Roofline: B, with arrows from A</source>
        <translation>Roofline：B，箭头从 A 出发</translation>
    </message>
    <message>
        <source>The runs could not be compared</source>
        <translation>无法对比这两次运行</translation>
    </message>
    <message>
        <source>Forget the Pairs Made by Hand</source>
        <translation>清除手动配对</translation>
    </message>
    <message>
        <source>Summary</source>
        <translation>摘要</translation>
    </message>
    <message>
        <source>Layers</source>
        <translation>层</translation>
    </message>
    <message>
        <source>Ops</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>Kinds</source>
        <translation>种类</translation>
    </message>
    <message>
        <source>Collectives</source>
        <translation>集合通信</translation>
    </message>
    <message>
        <source>Roofline</source>
        <translation>Roofline</translation>
    </message>
    <message>
        <source>Timelines</source>
        <translation>时间线</translation>
    </message>
    <message>
        <source>Views of the comparison</source>
        <translation>对比的各视图</translation>
    </message>
    <message>
        <source>Remove this filter</source>
        <translation>移除此筛选条件</translation>
    </message>
    <message>
        <source>From A to B</source>
        <translation>从 A 到 B</translation>
    </message>
    <message>
        <source>Comparing…</source>
        <translation>正在对比…</translation>
    </message>
    <message>
        <source>Working…</source>
        <translation>正在处理…</translation>
    </message>
    <message>
        <source>Means per step and device.  A is %1.  B is %2.</source>
        <translation>每步、每个设备的均值。A 为 %1。B 为 %2。</translation>
    </message>
    <message>
        <source>Peak memory %1 → %2, %3.  %4</source>
        <translation>内存峰值 %1 → %2，%3。%4</translation>
    </message>
    <message>
        <source>Both runs need ops that ran on a device, in their selections.</source>
        <translation>两次运行在各自的所选范围内都需要有在设备上运行过的算子。</translation>
    </message>
    <message>
        <source>Neither run communicates between devices in the selection.</source>
        <translation>两次运行在所选范围内都没有设备间通信。</translation>
    </message>
    <message>
        <source>Indexing the events…</source>
        <translation>正在为事件建立索引…</translation>
    </message>
    <message>
        <source>Unpair</source>
        <translation>取消配对</translation>
    </message>
    <message>
        <source>Pair</source>
        <translation>配对</translation>
    </message>
    <message>
        <source>Stage</source>
        <translation>服务阶段</translation>
    </message>
    <message>
        <source>to one scale</source>
        <translation>同一比例尺</translation>
    </message>
    <message>
        <source>double-click for its ops</source>
        <translation>双击查看其算子</translation>
    </message>
    <message>
        <source>Ctrl+click an op of A and one of B to pair them, or select a matched op to unpair it.</source>
        <translation>按住 Ctrl 点击 A 和 B 各一个算子以配对，或选中已配对的算子以取消配对。</translation>
    </message>
    <message>
        <source>Nothing to compare here</source>
        <translation>这里没有可对比的内容</translation>
    </message>
    <message>
        <source>Changes by source line</source>
        <translation>各源码行的变化</translation>
    </message>
    <message>
        <source>Show all ops</source>
        <translation>显示全部算子</translation>
    </message>
    <message>
        <source>Only %1</source>
        <translation>仅 %1</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>Alive at the peak</source>
        <translation>峰值时存活</translation>
    </message>
    <message>
        <source>per step and device; faint is within noise</source>
        <translation>每步每设备；淡色表示在噪声范围内</translation>
    </message>
    <message>
        <source>To list what is alive at the peaks, both runs need allocator events, or must be memory snapshots.</source>
        <translation>要列出峰值时存活的内存，两次运行都需要分配器事件，或都是内存快照。</translation>
    </message>
    <message>
        <source>Changes by %1</source>
        <translation>按 %1 的变化</translation>
    </message>
    <message>
        <source>Inside Cores</source>
        <translation>核心内部</translation>
    </message>
    <message>
        <source>Neither run has regions in its kernels, counters or SparseCore ops.</source>
        <translation>两次运行都没有内核区域、计数器或 SparseCore 算子。</translation>
    </message>
</context>
<context>
    <name>ridgeline::ComparePrompt</name>
    <message>
        <source>Choose a Folder…</source>
        <translation>选择文件夹…</translation>
    </message>
    <message>
        <source>Choose a File…</source>
        <translation>选择文件…</translation>
    </message>
    <message>
        <source>Did my change help?</source>
        <translation>我的改动有效吗？</translation>
    </message>
    <message>
        <source>This capture is A, the run before. Choose B, the run after, or drop it on the window.</source>
        <translation>此采集是 A，即改动之前。请选择改动之后的 B，或把它拖到窗口上。</translation>
    </message>
    <message>
        <source>Or one that you opened lately:</source>
        <translation>或选择最近打开过的：</translation>
    </message>
</context>
<context>
    <name>ridgeline::CostsDialog</name>
    <message>
        <source>Op Costs</source>
        <translation>算子工作量</translation>
    </message>
    <message>
        <source>The work of one run on one device, such as 2.7e11 or 64M. A name with * or ? fills in the ops whose costs are unknown or only declared; an exact name replaces any.</source>
        <translation>单个设备上一次执行的工作量，如 2.7e11 或 64M。含 * 或 ? 的名称只填补工作量未知或仅为声明值的算子；准确的名称可替换任何工作量。</translation>
    </message>
    <message>
        <source>Costs</source>
        <translation>工作量</translation>
    </message>
    <message>
        <source>Op name</source>
        <translation>算子名称</translation>
    </message>
    <message>
        <source>FLOPs</source>
        <translation>FLOPs</translation>
    </message>
    <message>
        <source>Bytes</source>
        <translation>字节数</translation>
    </message>
    <message>
        <source>Precision</source>
        <translation>精度</translation>
    </message>
    <message>
        <source>Add Row</source>
        <translation>添加行</translation>
    </message>
    <message>
        <source>Open…</source>
        <translation>打开…</translation>
    </message>
    <message>
        <source>Save As…</source>
        <translation>另存为…</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Apply</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>default</source>
        <translation>默认</translation>
    </message>
    <message>
        <source>Remove this row</source>
        <translation>删除此行</translation>
    </message>
    <message>
        <source>Row %1 needs an op&apos;s name.</source>
        <translation>第 %1 行需要算子名称。</translation>
    </message>
    <message>
        <source>“%1” is not a number such as 4096, 2.7e11 or 64M.</source>
        <translation>“%1”不是 4096、2.7e11 或 64M 这样的数字。</translation>
    </message>
    <message>
        <source>Open a Costs File</source>
        <translation>打开工作量文件</translation>
    </message>
    <message>
        <source>Costs files (*.json);;All files (*)</source>
        <translation>工作量文件 (*.json);;所有文件 (*)</translation>
    </message>
    <message>
        <source>Save the Costs</source>
        <translation>保存工作量</translation>
    </message>
    <message>
        <source>Costs files (*.json)</source>
        <translation>工作量文件 (*.json)</translation>
    </message>
</context>
<context>
    <name>ridgeline::CriticalPathPage</name>
    <message>
        <source>By %1</source>
        <translation>按%1</translation>
    </message>
    <message>
        <source>Light It Up on the Timeline</source>
        <translation>在时间线上高亮</translation>
    </message>
    <message>
        <source>What a step waits for. Right-click a row to see what changing it would win</source>
        <translation>一步在等什么。右键单击某行可查看更改它的收益</translation>
    </message>
    <message>
        <source>%1 of the step</source>
        <translation>占一步的 %1</translation>
    </message>
    <message>
        <source>On the critical path</source>
        <translation>在关键路径上</translation>
    </message>
    <message>
        <source>all of the path</source>
        <translation>整条路径</translation>
    </message>
</context>
<context>
    <name>ridgeline::Document</name>
    <message>
        <source>Search events  /</source>
        <translation>搜索事件  /</translation>
    </message>
    <message>
        <source>Inspector</source>
        <translation>详情面板</translation>
    </message>
    <message>
        <source>Search Events</source>
        <translation>搜索事件</translation>
    </message>
    <message>
        <source>Find Lane</source>
        <translation>查找轨道</translation>
    </message>
    <message>
        <source>Deselect</source>
        <translation>取消选择</translation>
    </message>
    <message>
        <source>Clear All Filters</source>
        <translation>清除所有筛选条件</translation>
    </message>
    <message>
        <source>Undo Selection</source>
        <translation>撤销选择</translation>
    </message>
    <message>
        <source>Op Costs…</source>
        <translation>算子工作量…</translation>
    </message>
    <message>
        <source>Open another capture</source>
        <translation>打开其他采集数据</translation>
    </message>
    <message>
        <source>No match</source>
        <translation>没有匹配项</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Views of this place</source>
        <translation>此板块的视图</translation>
    </message>
    <message>
        <source>Tabs of the drawer</source>
        <translation>底部面板的标签页</translation>
    </message>
    <message>
        <source>In the Inspector</source>
        <translation>详情面板中</translation>
    </message>
    <message>
        <source>In the Drawer</source>
        <translation>底部面板中</translation>
    </message>
    <message>
        <source>Drawer of Events and SQL</source>
        <translation>事件与 SQL 面板</translation>
    </message>
    <message>
        <source>Fill the Window</source>
        <translation>铺满窗口</translation>
    </message>
    <message>
        <source>Close the inspector (Q)</source>
        <translation>关闭详情面板 (Q)</translation>
    </message>
    <message>
        <source>Close the drawer (E)</source>
        <translation>关闭底部面板 (E)</translation>
    </message>
</context>
<context>
    <name>ridgeline::DropZones</name>
    <message>
        <source>Compare</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>The first is A, the run before</source>
        <translation>第一个为 A，即改动之前的运行</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>In place of what is open</source>
        <translation>替换当前打开的内容</translation>
    </message>
    <message>
        <source>As B, the run after</source>
        <translation>作为 B，即改动之后的运行</translation>
    </message>
</context>
<context>
    <name>ridgeline::EfficiencyPage</name>
    <message>
        <source>Efficiency by device</source>
        <translation>各设备的效率</translation>
    </message>
    <message>
        <source>Model FLOPs per step</source>
        <translation>每步模型 FLOPs</translation>
    </message>
    <message>
        <source>such as 1.5e15</source>
        <translation>如 1.5e15</translation>
    </message>
    <message>
        <source>Tokens per step</source>
        <translation>每步 token 数</translation>
    </message>
    <message>
        <source>such as 4M</source>
        <translation>如 4M</translation>
    </message>
    <message>
        <source>Devices in the job</source>
        <translation>作业的设备数</translation>
    </message>
    <message>
        <source>as captured</source>
        <translation>同采集数据</translation>
    </message>
    <message>
        <source>Of the whole job. A dense model takes about 6 × parameters × tokens.</source>
        <translation>指整个作业。稠密模型约为 6 × 参数量 × token 数。</translation>
    </message>
    <message>
        <source>What the devices did, against what they could do</source>
        <translation>设备实际完成的工作与其能力的对比</translation>
    </message>
    <message>
        <source>of nominal; %1 lost</source>
        <translation>相对标称值；损失 %1</translation>
    </message>
    <message>
        <source>at a step every %1</source>
        <translation>每 %1 一步</translation>
    </message>
    <message>
        <source>needs a step and known hardware</source>
        <translation>需要完整的步和已知的硬件</translation>
    </message>
    <message>
        <source>give the model&apos;s FLOPs</source>
        <translation>请填写模型 FLOPs</translation>
    </message>
    <message>
        <source>give the tokens</source>
        <translation>请填写 token 数</translation>
    </message>
    <message>
        <source>FLOP utilisation</source>
        <translation>算力利用率</translation>
    </message>
    <message>
        <source>by the hardware&apos;s counters</source>
        <translation>按硬件计数器</translation>
    </message>
    <message>
        <source>over the whole capture</source>
        <translation>整个采集过程</translation>
    </message>
</context>
<context>
    <name>ridgeline::EventsPage</name>
    <message>
        <source>Lane</source>
        <translation>轨道</translation>
    </message>
    <message>
        <source>All lanes</source>
        <translation>所有轨道</translation>
    </message>
    <message>
        <source>Filter events</source>
        <translation>筛选事件</translation>
    </message>
    <message>
        <source>Events</source>
        <translation>事件</translation>
    </message>
    <message>
        <source>Calls of %1</source>
        <translation>%1 的调用</translation>
    </message>
</context>
<context>
    <name>ridgeline::ExecutionChart</name>
    <message>
        <source>%1 to %2</source>
        <translation>%1 至 %2</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>执行次数</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>开始</translation>
    </message>
    <message>
        <source>Device</source>
        <translation>设备</translation>
    </message>
</context>
<context>
    <name>ridgeline::ExecutionsPage</name>
    <message>
        <source>Executions by length</source>
        <translation>按时长的执行分布</translation>
    </message>
    <message>
        <source>Length over time</source>
        <translation>时长随时间的变化</translation>
    </message>
    <message>
        <source>Executions, longest first</source>
        <translation>各次执行，最长的在前</translation>
    </message>
    <message>
        <source>outliers in orange</source>
        <translation>离群值为橙色</translation>
    </message>
    <message>
        <source>This is the longest op. Click another in any view</source>
        <translation>这是耗时最长的算子。可在任意视图中点击其他算子</translation>
    </message>
    <message>
        <source>One op alone, %1</source>
        <translation>仅一个算子，%1</translation>
    </message>
</context>
<context>
    <name>ridgeline::ExpectedPage</name>
    <message>
        <source>By %1</source>
        <translation>按%1</translation>
    </message>
    <message>
        <source>From the ideal step to the measured one</source>
        <translation>从理想的一步到实测的一步</translation>
    </message>
    <message>
        <source>Expected against measured</source>
        <translation>预期与实测对比</translation>
    </message>
    <message>
        <source>From the step with every op at its roof to the measured one</source>
        <translation>从每个算子都达到上限的一步，到实测的一步</translation>
    </message>
</context>
<context>
    <name>ridgeline::Exporter</name>
    <message>
        <source>comparison</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>Saving %1</source>
        <translation>正在保存 %1</translation>
    </message>
    <message>
        <source>Saved %1 (%2)</source>
        <translation>已保存 %1（%2）</translation>
    </message>
    <message>
        <source>report</source>
        <translation>报告</translation>
    </message>
    <message>
        <source>A new folder for the report (*)</source>
        <translation>用于存放报告的新文件夹 (*)</translation>
    </message>
    <message>
        <source>Writing the report</source>
        <translation>正在写入报告</translation>
    </message>
    <message>
        <source>Saved %1, with its pictures and tables beside it</source>
        <translation>已保存 %1，图片和表格在同一文件夹中</translation>
    </message>
    <message>
        <source>Save Excerpt</source>
        <translation>保存片段</translation>
    </message>
    <message>
        <source>No step, range or device is selected. Save the whole capture?</source>
        <translation>未选择任何步、范围或设备。要保存整个采集数据吗？</translation>
    </message>
    <message>
        <source>excerpt</source>
        <translation>片段</translation>
    </message>
    <message>
        <source>A new folder for the hosts&apos; files (*)</source>
        <translation>用于存放各主机文件的新文件夹 (*)</translation>
    </message>
    <message>
        <source>Captures, compressed if the name ends in .zst (*.xplane.pb *.xplane.pb.zst)</source>
        <translation>采集数据，名称以 .zst 结尾则压缩 (*.xplane.pb *.xplane.pb.zst)</translation>
    </message>
    <message>
        <source>Save As</source>
        <translation>另存为</translation>
    </message>
</context>
<context>
    <name>ridgeline::FigureCards</name>
    <message>
        <source>costs or chip unknown</source>
        <translation>工作量或芯片未知</translation>
    </message>
    <message>
        <source>%1 of ops known</source>
        <translation>%1 的算子已知</translation>
    </message>
    <message>
        <source>of the peak</source>
        <translation>占峰值</translation>
    </message>
</context>
<context>
    <name>ridgeline::FileWatch</name>
    <message>
        <source>A file of the open capture was deleted or moved. What was read of it is still shown.</source>
        <translation>当前采集数据的一个文件已被删除或移动。已读取的内容仍会显示。</translation>
    </message>
    <message>
        <source>The open capture has changed on disk. What was read before is still shown.</source>
        <translation>当前采集数据在磁盘上已被修改。显示的仍是之前读取的内容。</translation>
    </message>
</context>
<context>
    <name>ridgeline::FilterStrip</name>
    <message>
        <source>Remove the filter %1</source>
        <translation>移除筛选 %1</translation>
    </message>
    <message>
        <source>Show everything</source>
        <translation>显示全部</translation>
    </message>
    <message>
        <source>All views show only</source>
        <translation>所有视图只显示</translation>
    </message>
    <message>
        <source>a range of %1</source>
        <translation>%1 的区间</translation>
    </message>
    <message>
        <source>step %1</source>
        <translation>步 %1</translation>
    </message>
    <message>
        <source> of %1</source>
        <translation>（%1）</translation>
    </message>
    <message>
        <source>iteration %1</source>
        <translation>第 %1 次迭代</translation>
    </message>
    <message>
        <source>scope %1</source>
        <translation>作用域 %1</translation>
    </message>
    <message>
        <source>source %1</source>
        <translation>源码 %1</translation>
    </message>
    <message>
        <source>category %1</source>
        <translation>类别 %1</translation>
    </message>
    <message>
        <source>program %1</source>
        <translation>程序 %1</translation>
    </message>
    <message>
        <source>name %1</source>
        <translation>名称 %1</translation>
    </message>
    <message>
        <source>family %1</source>
        <translation>算子族 %1</translation>
    </message>
    <message>
        <source>ops with “%1”</source>
        <translation>含“%1”的算子</translation>
    </message>
</context>
<context>
    <name>ridgeline::FindingsPage</name>
    <message>
        <source>%1, at most</source>
        <translation>至多 %1</translation>
    </message>
    <message>
        <source>No time to win
of its own</source>
        <translation>没有单独
可省的时间</translation>
    </message>
    <message>
        <source>%1 →</source>
        <translation>%1 →</translation>
    </message>
    <message>
        <source>Try: %1</source>
        <translation>建议：%1</translation>
    </message>
    <message>
        <source>would win %1</source>
        <translation>预计收益 %1</translation>
    </message>
    <message>
        <source>at most %1</source>
        <translation>至多 %1</translation>
    </message>
    <message>
        <source>What each change would win by itself, of %1</source>
        <translation>每项改动单独能从 %1 中节省多少</translation>
    </message>
</context>
<context>
    <name>ridgeline::FindingsStrip</name>
    <message>
        <source>Findings</source>
        <translation>诊断</translation>
    </message>
    <message>
        <source>No device time is selected.</source>
        <translation>未选择任何设备时间。</translation>
    </message>
    <message>
        <source>would win %1 (%2)</source>
        <translation>可节省 %1（%2）</translation>
    </message>
    <message>
        <source>would win %1 to %2</source>
        <translation>可节省 %1 至 %2</translation>
    </message>
    <message>
        <source>wins little by itself</source>
        <translation>单独改动收益很小</translation>
    </message>
    <message>
        <source>at most %1</source>
        <translation>至多 %1</translation>
    </message>
    <message>
        <source>Try: %1</source>
        <translation>建议：%1</translation>
    </message>
    <message>
        <source>All %1, with evidence</source>
        <translation>全部 %1 条及依据</translation>
    </message>
    <message>
        <source>See the evidence</source>
        <translation>查看依据</translation>
    </message>
</context>
<context>
    <name>ridgeline::FlameGraph</name>
    <message>
        <source>Flame graph of the host</source>
        <translation>主机火焰图</translation>
    </message>
</context>
<context>
    <name>ridgeline::ForecastChart</name>
    <message>
        <source>Host</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Waiting for another device</source>
        <translation>等待另一设备</translation>
    </message>
    <message>
        <source>The host&apos;s own work</source>
        <translation>主机自身的工作</translation>
    </message>
    <message>
        <source>%1 waits for another device</source>
        <translation>%1 等待另一设备</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>开始</translation>
    </message>
    <message>
        <source>Duration</source>
        <translation>时长</translation>
    </message>
    <message>
        <source>Predicted: %1</source>
        <translation>预测：%1</translation>
    </message>
    <message>
        <source>Measured: %1</source>
        <translation>实测：%1</translation>
    </message>
    <message>
        <source>waits</source>
        <translation>等待</translation>
    </message>
</context>
<context>
    <name>ridgeline::GapsPage</name>
    <message>
        <source>Longest idle gaps</source>
        <translation>最长的空闲间隙</translation>
    </message>
    <message>
        <source>share of idle time</source>
        <translation>占空闲时间的比例</translation>
    </message>
    <message>
        <source>double-click one for the timeline</source>
        <translation>双击可在时间线上查看</translation>
    </message>
    <message>
        <source>in %1 gaps</source>
        <translation>%1 个间隙</translation>
    </message>
    <message>
        <source>%1 of the idle time</source>
        <translation>占空闲的 %1</translation>
    </message>
    <message>
        <source>Host calls that the device waits for</source>
        <translation>使设备等待的主机调用</translation>
    </message>
</context>
<context>
    <name>ridgeline::GraphChart</name>
    <message>
        <source>HLO graph</source>
        <translation>HLO 图</translation>
    </message>
    <message>
        <source>Longest here</source>
        <translation>此处最长</translation>
    </message>
    <message>
        <source>Short</source>
        <translation>较短</translation>
    </message>
    <message>
        <source>Does not run by itself</source>
        <translation>不单独运行</translation>
    </message>
</context>
<context>
    <name>ridgeline::GraphPage</name>
    <message>
        <source>The instruction&apos;s text</source>
        <translation>指令的文本</translation>
    </message>
    <message>
        <source>Back to the instruction before</source>
        <translation>返回上一条指令</translation>
    </message>
    <message>
        <source>Operands</source>
        <translation>操作数</translation>
    </message>
    <message>
        <source>Users</source>
        <translation>使用者</translation>
    </message>
    <message>
        <source>Open Part %1</source>
        <translation>打开第 %1 部分</translation>
    </message>
    <message>
        <source>Open Fusion</source>
        <translation>打开融合</translation>
    </message>
    <message>
        <source>Open Body</source>
        <translation>打开循环体</translation>
    </message>
    <message>
        <source>Open Condition</source>
        <translation>打开条件</translation>
    </message>
    <message>
        <source>Up to Caller</source>
        <translation>返回调用者</translation>
    </message>
    <message>
        <source>Click an instruction to walk there</source>
        <translation>点击指令可跳转过去</translation>
    </message>
</context>
<context>
    <name>ridgeline::HardwarePicker</name>
    <message>
        <source>Hardware</source>
        <translation>硬件</translation>
    </message>
    <message>
        <source>The hardware whose peaks are the roofs</source>
        <translation>以其峰值作为性能上限的硬件</translation>
    </message>
    <message>
        <source>Unknown hardware</source>
        <translation>未知硬件</translation>
    </message>
    <message>
        <source>From a file…</source>
        <translation>来自文件…</translation>
    </message>
    <message>
        <source>%1, from a file…</source>
        <translation>%1，来自文件…</translation>
    </message>
</context>
<context>
    <name>ridgeline::HeatMap</name>
    <message>
        <source>Heat map</source>
        <translation>热力图</translation>
    </message>
    <message>
        <source>%1, by device and %2</source>
        <translation>%1，按设备和%2</translation>
    </message>
    <message>
        <source>Host</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Device</source>
        <translation>设备</translation>
    </message>
    <message>
        <source>This figure is not known for any device here.</source>
        <translation>这里所有设备的此项数字都未知。</translation>
    </message>
    <message>
        <source>%1, by device and step</source>
        <translation>%1，按设备和步</translation>
    </message>
    <message>
        <source>%1, by device and iteration</source>
        <translation>%1，按设备和迭代</translation>
    </message>
    <message>
        <source>%1, by host and %2</source>
        <translation>%1，按主机和%2</translation>
    </message>
    <message>
        <source>%1, by host and step</source>
        <translation>%1，按主机和步</translation>
    </message>
</context>
<context>
    <name>ridgeline::History</name>
    <message>
        <source>Go Back</source>
        <translation>后退</translation>
    </message>
    <message>
        <source>Go Forward</source>
        <translation>前进</translation>
    </message>
</context>
<context>
    <name>ridgeline::HostPage</name>
    <message>
        <source>What the widths show</source>
        <translation>宽度表示的内容</translation>
    </message>
    <message>
        <source>Width: host time</source>
        <translation>宽度：主机时间</translation>
    </message>
    <message>
        <source>How the functions are listed</source>
        <translation>函数的列出方式</translation>
    </message>
    <message>
        <source>Flat</source>
        <translation>平铺</translation>
    </message>
    <message>
        <source>Top-down</source>
        <translation>自顶向下</translation>
    </message>
    <message>
        <source>Bottom-up</source>
        <translation>自底向上</translation>
    </message>
    <message>
        <source>Host functions</source>
        <translation>主机函数</translation>
    </message>
    <message>
        <source>Width: device waited</source>
        <translation>宽度：设备等待</translation>
    </message>
</context>
<context>
    <name>ridgeline::HostPicker</name>
    <message>
        <source>Hosts</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Open Their Events</source>
        <translation>打开其事件</translation>
    </message>
    <message>
        <source>Filter hosts</source>
        <translation>筛选主机</translation>
    </message>
    <message>
        <source>This run is open as summaries, which hold no events. The hosts that you choose open in a window of their own, with every view.</source>
        <translation>此运行以摘要形式打开，其中不含事件。你选择的主机会在单独的窗口中打开，并具有全部视图。</translation>
    </message>
    <message>
        <source>Whose timeline do you want to see?</source>
        <translation>要查看哪些主机的时间线？</translation>
    </message>
    <message>
        <source>the slowest</source>
        <translation>最慢</translation>
    </message>
    <message>
        <source>typical</source>
        <translation>典型</translation>
    </message>
</context>
<context>
    <name>ridgeline::HostsPage</name>
    <message>
        <source>What the shades show</source>
        <translation>颜色深浅表示的内容</translation>
    </message>
    <message>
        <source>Own time</source>
        <translation>自身耗时</translation>
    </message>
    <message>
        <source>Whole step</source>
        <translation>整步</translation>
    </message>
    <message>
        <source>Waiting for others</source>
        <translation>等待其他设备</translation>
    </message>
    <message>
        <source>Per step and device, over %1</source>
        <translation>每步、每台设备，基于 %1</translation>
    </message>
    <message>
        <source>Timeline of the typical host, %1</source>
        <translation>典型主机 %1 的时间线</translation>
    </message>
    <message>
        <source>Of the slowest, %1</source>
        <translation>最慢主机 %1 的时间线</translation>
    </message>
    <message>
        <source>Hosts</source>
        <translation>主机</translation>
    </message>
</context>
<context>
    <name>ridgeline::IcicleChart</name>
    <message>
        <source>Icicle chart of the scopes</source>
        <translation>作用域的冰柱图</translation>
    </message>
    <message>
        <source>Scopes (pale)</source>
        <translation>作用域（浅色）</translation>
    </message>
</context>
<context>
    <name>ridgeline::InspectionText</name>
    <message>
        <source>… (%1 more characters)</source>
        <translation>…（另有 %1 个字符）</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>详情</translation>
    </message>
</context>
<context>
    <name>ridgeline::Inspector</name>
    <message>
        <source>Working…</source>
        <translation>正在处理…</translation>
    </message>
    <message>
        <source>Show it in another view, or filter by it</source>
        <translation>在其他视图中显示，或按它筛选</translation>
    </message>
    <message>
        <source>Give FLOPs and bytes…</source>
        <translation>提供 FLOPs 和字节数…</translation>
    </message>
    <message>
        <source>Go to</source>
        <translation>转到</translation>
    </message>
    <message>
        <source>Click an event, an op or a scope, or drag across the timeline, to see its details here.</source>
        <translation>点击事件、算子或作用域，或在时间线上拖动，即可在此查看详情。</translation>
    </message>
    <message>
        <source>Tabs of the inspector</source>
        <translation>详情面板的标签页</translation>
    </message>
    <message>
        <source>This tab is about one op. Click one in any view.</source>
        <translation>此标签页针对单个算子。请在任意视图中点击一个。</translation>
    </message>
    <message>
        <source>The capture gives no source line for this op.</source>
        <translation>采集没有给出此算子的源码行。</translation>
    </message>
    <message>
        <source>Inspector</source>
        <translation>详情面板</translation>
    </message>
</context>
<context>
    <name>ridgeline::Loader</name>
    <message>
        <source>Opening %1</source>
        <translation>正在打开 %1</translation>
    </message>
    <message>
        <source>Reading the events of %1</source>
        <translation>正在读取 %1 的事件</translation>
    </message>
    <message>
        <source>Resolving the ops of %1</source>
        <translation>正在解析 %1 的算子</translation>
    </message>
    <message>
        <source>Looking for captures in %1</source>
        <translation>正在 %1 中查找采集数据</translation>
    </message>
    <message>
        <source>%1 runs</source>
        <translation>执行 %1 次</translation>
    </message>
</context>
<context>
    <name>ridgeline::LoopsPage</name>
    <message>
        <source>Loop</source>
        <translation>循环</translation>
    </message>
    <message>
        <source>What the shades show</source>
        <translation>颜色深浅表示的内容</translation>
    </message>
    <message>
        <source>Compute</source>
        <translation>计算</translation>
    </message>
    <message>
        <source>Whole iteration</source>
        <translation>整次迭代</translation>
    </message>
    <message>
        <source>Communication</source>
        <translation>通信</translation>
    </message>
    <message>
        <source>Data movement</source>
        <translation>数据搬运</translation>
    </message>
    <message>
        <source>Iterations by device</source>
        <translation>各设备的迭代</translation>
    </message>
    <message>
        <source>Mean time of an iteration</source>
        <translation>一次迭代的平均时间</translation>
    </message>
</context>
<context>
    <name>ridgeline::MainWindow</name>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Ridgeline</source>
        <translation>Ridgeline</translation>
    </message>
    <message>
        <source>%1 – Ridgeline</source>
        <translation>%1 – Ridgeline</translation>
    </message>
    <message>
        <source>Open a Run or a Log Folder</source>
        <translation>打开运行记录或日志文件夹</translation>
    </message>
    <message>
        <source>Open a Capture</source>
        <translation>打开采集数据</translation>
    </message>
    <message>
        <source>Open a Hardware File</source>
        <translation>打开硬件文件</translation>
    </message>
    <message>
        <source>Hardware files (*.json);;All files (*)</source>
        <translation>硬件文件 (*.json);;所有文件 (*)</translation>
    </message>
    <message>
        <source>&amp;Selection</source>
        <translation>选择(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>Align Hosts&apos; Clocks</source>
        <translation>对齐各主机的时钟</translation>
    </message>
    <message>
        <source>&amp;Timeline</source>
        <translation>时间线(&amp;T)</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>Keys and Mouse</source>
        <translation>按键与鼠标</translation>
    </message>
    <message>
        <source>Find Command…</source>
        <translation>查找命令…</translation>
    </message>
    <message>
        <source>About Ridgeline</source>
        <translation>关于 Ridgeline</translation>
    </message>
    <message>
        <source>Ridgeline %1

A viewer and analyzer for ML accelerator profiles.
Free software under the GNU GPL, version 3 or later.</source>
        <translation>Ridgeline %1

机器学习加速器性能数据的查看与分析工具。
自由软件，遵循 GNU GPL 第 3 版或更高版本。
简体中文由模型翻译。</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>Open File…</source>
        <translation>打开文件…</translation>
    </message>
    <message>
        <source>Open Folder…</source>
        <translation>打开文件夹…</translation>
    </message>
    <message>
        <source>Choose Another Run…</source>
        <translation>选择其他运行记录…</translation>
    </message>
    <message>
        <source>Open Recent</source>
        <translation>最近打开</translation>
    </message>
    <message>
        <source>Open Sample</source>
        <translation>打开示例</translation>
    </message>
    <message>
        <source>Reload</source>
        <translation>重新加载</translation>
    </message>
    <message>
        <source>Compare with Folder…</source>
        <translation>与文件夹对比…</translation>
    </message>
    <message>
        <source>Compare with File…</source>
        <translation>与文件对比…</translation>
    </message>
    <message>
        <source>Swap A and B</source>
        <translation>交换 A 和 B</translation>
    </message>
    <message>
        <source>Close Capture</source>
        <translation>关闭采集数据</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>退出</translation>
    </message>
    <message>
        <source>Export Report…</source>
        <translation>导出报告…</translation>
    </message>
    <message>
        <source>Save Excerpt…</source>
        <translation>保存片段…</translation>
    </message>
    <message>
        <source>Copy Window as Picture</source>
        <translation>将窗口复制为图片</translation>
    </message>
    <message>
        <source>Theme</source>
        <translation>主题</translation>
    </message>
    <message>
        <source>Theme of the Desktop</source>
        <translation>跟随桌面</translation>
    </message>
    <message>
        <source>Light Theme</source>
        <translation>浅色主题</translation>
    </message>
    <message>
        <source>Dark Theme</source>
        <translation>深色主题</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>语言 (Language)</translation>
    </message>
    <message>
        <source>Language of the Desktop</source>
        <translation>跟随桌面语言</translation>
    </message>
    <message>
        <source>Clear Recent</source>
        <translation>清除最近记录</translation>
    </message>
    <message>
        <source>&amp;Go</source>
        <translation>转到(&amp;G)</translation>
    </message>
    <message>
        <source>Copy Link to This View</source>
        <translation>复制此视图的链接</translation>
    </message>
    <message>
        <source>Save Session…</source>
        <translation>保存会话…</translation>
    </message>
    <message>
        <source>A capture from standard input has no path to link to.</source>
        <translation>来自标准输入的采集没有可链接的路径。</translation>
    </message>
    <message>
        <source>The link is copied. It opens this view for anyone who has the capture at the same path.</source>
        <translation>链接已复制。在相同路径下有此采集的人都能用它打开此视图。</translation>
    </message>
    <message>
        <source>session</source>
        <translation>会话</translation>
    </message>
    <message>
        <source>Saved sessions (*.ridgeline)</source>
        <translation>已保存的会话 (*.ridgeline)</translation>
    </message>
    <message>
        <source>That folder holds the capture, and Ridgeline does not write there. Choose another.</source>
        <translation>该文件夹中有采集文件，Ridgeline 不会向其中写入。请另选一个。</translation>
    </message>
    <message>
        <source>Where is %1?</source>
        <translation>%1 在哪里？</translation>
    </message>
    <message>
        <source>The session needs its capture, %1.</source>
        <translation>此会话需要它的采集 %1。</translation>
    </message>
    <message>
        <source>%1 is not the capture that the session was saved with, so its notes and selection are left out.</source>
        <translation>%1 不是保存会话时的采集，因此未应用其备注和选择。</translation>
    </message>
    <message>
        <source>The capture is open, but not the link&apos;s selection: %1</source>
        <translation>采集已打开，但未应用链接中的选择：%1</translation>
    </message>
    <message>
        <source>Captures and sessions (*.pb *.riegeli *.json *.csv *.sqlite *.nsys-rep *.ncu-rep *.db *.pftrace *.perfetto-trace *.pickle *.pkl *.gz *.zst *.zip *.tar *.tgz *.ridgesum *.ridgeline);;All files (*)</source>
        <translation>采集和会话 (*.pb *.riegeli *.json *.csv *.sqlite *.nsys-rep *.ncu-rep *.db *.pftrace *.perfetto-trace *.pickle *.pkl *.gz *.zst *.zip *.tar *.tgz *.ridgesum *.ridgeline);;所有文件 (*)</translation>
    </message>
    <message>
        <source>Remote runs cannot be joined.</source>
        <translation>远程运行不能合并。</translation>
    </message>
    <message>
        <source>%1 runs</source>
        <translation>执行 %1 次</translation>
    </message>
    <message>
        <source>Open Remote</source>
        <translation>打开远程位置</translation>
    </message>
    <message>
        <source>A run, a log root or a file, as gs://bucket/path, s3://bucket/path or host:path</source>
        <translation>运行、日志根目录或文件，形如 gs://bucket/path、s3://bucket/path 或 host:path</translation>
    </message>
    <message>
        <source>Downloads from %1 are not allowed. Give the capture&apos;s own path instead.</source>
        <translation>不允许从 %1 下载。请改为直接给出采集的路径。</translation>
    </message>
    <message>
        <source>Open Remote…</source>
        <translation>打开远程位置…</translation>
    </message>
    <message>
        <source>Table of Runs</source>
        <translation>运行列表</translation>
    </message>
</context>
<context>
    <name>ridgeline::MemoryPage</name>
    <message>
        <source>Memory space</source>
        <translation>存储空间</translation>
    </message>
    <message>
        <source>Allocator</source>
        <translation>分配器</translation>
    </message>
    <message>
        <source>By %1</source>
        <translation>按%1</translation>
    </message>
    <message>
        <source>Alive at the peak</source>
        <translation>峰值时存活</translation>
    </message>
    <message>
        <source>Per device, with lifetimes from %1</source>
        <translation>每个设备，生命周期来自%1</translation>
    </message>
    <message>
        <source>at %1</source>
        <translation>位于 %1</translation>
    </message>
    <message>
        <source>for the whole run</source>
        <translation>整个运行期间</translation>
    </message>
    <message>
        <source>%1 more is set aside</source>
        <translation>另有 %1 预留</translation>
    </message>
    <message>
        <source>of the peak</source>
        <translation>占峰值</translation>
    </message>
    <message>
        <source>The timeline shows this too, among the host&apos;s counters</source>
        <translation>时间线的主机计数器中也显示此项</translation>
    </message>
    <message>
        <source>of %1</source>
        <translation>共 %1</translation>
    </message>
    <message>
        <source>of the free bytes, at the peak</source>
        <translation>峰值时占空闲内存的比例</translation>
    </message>
    <message>
        <source>in free blocks, at the peak</source>
        <translation>峰值时位于空闲块中</translation>
    </message>
    <message>
        <source>Program</source>
        <translation>程序</translation>
    </message>
    <message>
        <source>Flame graph of the memory</source>
        <translation>内存火焰图</translation>
    </message>
</context>
<context>
    <name>ridgeline::Minimap</name>
    <message>
        <source>Minimap</source>
        <translation>缩略图</translation>
    </message>
    <message>
        <source>Whole capture, %1</source>
        <translation>整个采集数据，%1</translation>
    </message>
</context>
<context>
    <name>ridgeline::NotesBanner</name>
    <message>
        <source>Notes about the capture</source>
        <translation>关于采集数据的说明</translation>
    </message>
    <message>
        <source>And %1 more, which ridgeline-cli info lists.</source>
        <translation>另有 %1 条，可用 ridgeline-cli info 列出。</translation>
    </message>
    <message>
        <source>%1 more</source>
        <translation>另有 %1 条</translation>
    </message>
    <message>
        <source>More</source>
        <translation>展开</translation>
    </message>
    <message>
        <source>Less</source>
        <translation>收起</translation>
    </message>
</context>
<context>
    <name>ridgeline::OpsPage</name>
    <message>
        <source>By %1</source>
        <translation>按%1</translation>
    </message>
    <message>
        <source>By type and core</source>
        <translation>按类型和核心</translation>
    </message>
    <message>
        <source>By compiled program</source>
        <translation>按已编译程序</translation>
    </message>
    <message>
        <source>Only copies and waits</source>
        <translation>只看拷贝和等待</translation>
    </message>
    <message>
        <source>Filter ops</source>
        <translation>筛选算子</translation>
    </message>
    <message>
        <source>Ops</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>Only %1</source>
        <translation>仅 %1</translation>
    </message>
</context>
<context>
    <name>ridgeline::OverviewPage</name>
    <message>
        <source>share of op time</source>
        <translation>占算子时间</translation>
    </message>
    <message>
        <source>%1 hosts</source>
        <translation>%1 台主机</translation>
    </message>
    <message>
        <source>distinct</source>
        <translation>不同的算子</translation>
    </message>
    <message>
        <source>of all ops</source>
        <translation>全部算子</translation>
    </message>
    <message>
        <source>Looking for what slows this job down…</source>
        <translation>正在查找拖慢作业的原因…</translation>
    </message>
    <message>
        <source>Working…</source>
        <translation>正在处理…</translation>
    </message>
    <message>
        <source>per token; batch %1</source>
        <translation>每个 token；批大小 %1</translation>
    </message>
    <message>
        <source>median; batch %1</source>
        <translation>中位数；批大小 %1</translation>
    </message>
    <message>
        <source>median %1</source>
        <translation>中位数 %1</translation>
    </message>
    <message>
        <source>per device</source>
        <translation>每个设备</translation>
    </message>
    <message>
        <source>of the time</source>
        <translation>占全部时间</translation>
    </message>
    <message>
        <source>by your FLOPs</source>
        <translation>按你给的 FLOPs</translation>
    </message>
    <message>
        <source>step ÷ batch size</source>
        <translation>步时 ÷ 批大小</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>步</translation>
    </message>
    <message>
        <source>the slowest device of each</source>
        <translation>每步中最慢的设备</translation>
    </message>
    <message>
        <source>inferred; median %1</source>
        <translation>推断；中位数 %1</translation>
    </message>
</context>
<context>
    <name>ridgeline::PartsDialog</name>
    <message>
        <source>Open a Part</source>
        <translation>打开一部分</translation>
    </message>
    <message>
        <source>Hosts and devices</source>
        <translation>主机和设备</translation>
    </message>
    <message>
        <source>Host threads</source>
        <translation>主机线程</translation>
    </message>
    <message>
        <source>%1 needs about %2 of memory, more than is available. Choose the hosts and devices to open. A device needs its host&apos;s threads.</source>
        <translation>%1 大约需要 %2 内存，超过了可用内存。请选择要打开的主机和设备。设备需要其主机的线程。</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Chosen: %1 of the %2 available</source>
        <translation>已选 %1，可用 %2</translation>
    </message>
    <message>
        <source>Too much: %1, with %2 available</source>
        <translation>超出：%1，可用 %2</translation>
    </message>
</context>
<context>
    <name>ridgeline::PictureDialog</name>
    <message>
        <source>Export Picture</source>
        <translation>导出图片</translation>
    </message>
    <message>
        <source>1×</source>
        <translation>1×</translation>
    </message>
    <message>
        <source>2×</source>
        <translation>2×</translation>
    </message>
    <message>
        <source>3×</source>
        <translation>3×</translation>
    </message>
    <message>
        <source>4×</source>
        <translation>4×</translation>
    </message>
    <message>
        <source>Width</source>
        <translation>宽度</translation>
    </message>
    <message>
        <source>Height</source>
        <translation>高度</translation>
    </message>
    <message>
        <source>Scale</source>
        <translation>缩放</translation>
    </message>
    <message>
        <source>Format</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Save…</source>
        <translation>保存…</translation>
    </message>
    <message>
        <source>%1 × %2 pixels</source>
        <translation>%1 × %2 像素</translation>
    </message>
</context>
<context>
    <name>ridgeline::PieChart</name>
    <message>
        <source>Device time by part</source>
        <translation>设备时间的构成</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>Share</source>
        <translation>占比</translation>
    </message>
    <message>
        <source>Click</source>
        <translation>点击</translation>
    </message>
    <message>
        <source>to list these ops</source>
        <translation>列出这些算子</translation>
    </message>
    <message>
        <source>to see the gaps</source>
        <translation>查看间隙</translation>
    </message>
    <message>
        <source>mostly</source>
        <translation>主要是</translation>
    </message>
</context>
<context>
    <name>ridgeline::Places</name>
    <message>
        <source>Summary</source>
        <translation>摘要</translation>
    </message>
    <message>
        <source>What is wrong?</source>
        <translation>问题在哪里？</translation>
    </message>
    <message>
        <source>Timeline</source>
        <translation>时间线</translation>
    </message>
    <message>
        <source>What happened when?</source>
        <translation>何时发生了什么？</translation>
    </message>
    <message>
        <source>Layers</source>
        <translation>层</translation>
    </message>
    <message>
        <source>Which part of my model?</source>
        <translation>模型的哪一部分？</translation>
    </message>
    <message>
        <source>Ops</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>How far from the roof?</source>
        <translation>离上限有多远？</translation>
    </message>
    <message>
        <source>Host</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Why is the device waiting?</source>
        <translation>设备为何在等待？</translation>
    </message>
    <message>
        <source>Communication</source>
        <translation>通信</translation>
    </message>
    <message>
        <source>Is it hidden, and who is late?</source>
        <translation>有无掩盖？谁慢？</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>What fills it?</source>
        <translation>被什么占用了？</translation>
    </message>
    <message>
        <source>Compare</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>Did my change help?</source>
        <translation>我的改动有效吗？</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Source</source>
        <translation>源码</translation>
    </message>
</context>
<context>
    <name>ridgeline::Report</name>
    <message>
        <source>From the ideal step to the measured one</source>
        <translation>从理想的一步到实测的一步</translation>
    </message>
    <message>
        <source>Iterations of %1</source>
        <translation>%1 的各次迭代</translation>
    </message>
</context>
<context>
    <name>ridgeline::RooflineChart</name>
    <message>
        <source>Roofline</source>
        <translation>Roofline</translation>
    </message>
    <message>
        <source>Arithmetic intensity (FLOP per byte)</source>
        <translation>计算强度（FLOP/字节）</translation>
    </message>
    <message>
        <source>FLOP/s</source>
        <translation>FLOP/s</translation>
    </message>
</context>
<context>
    <name>ridgeline::RooflinePage</name>
    <message>
        <source>A point per %1</source>
        <translation>每个%1一个点</translation>
    </message>
    <message>
        <source>Reset the zoom</source>
        <translation>重置缩放</translation>
    </message>
    <message>
        <source>Possible savings</source>
        <translation>可节省时间</translation>
    </message>
    <message>
        <source>%1 of the time has no cost data</source>
        <translation>%1 的时间没有工作量数据</translation>
    </message>
    <message>
        <source>Give Their Costs…</source>
        <translation>填写工作量…</translation>
    </message>
    <message>
        <source>These ops only move data</source>
        <translation>这些算子只搬运数据</translation>
    </message>
    <message>
        <source>With no FLOPs they have no place on the chart. The table holds them against the memory&apos;s roof.</source>
        <translation>它们没有 FLOPs，因此不在图上。表中将它们与带宽上限比较。</translation>
    </message>
    <message>
        <source>All ops could save %1</source>
        <translation>所有算子共可节省 %1</translation>
    </message>
    <message>
        <source>%1 without FLOPs are not plotted</source>
        <translation>%1 个点没有 FLOPs，未绘出</translation>
    </message>
    <message>
        <source>These ops have no durations</source>
        <translation>这些算子没有耗时</translation>
    </message>
    <message>
        <source>A rate needs one. All ops lists their FLOPs and bytes.</source>
        <translation>计算速率需要耗时。“全部算子”列出了它们的 FLOP 数和字节数。</translation>
    </message>
    <message>
        <source>No op has both its FLOPs and its bytes</source>
        <translation>没有算子同时具有 FLOP 数和字节数</translation>
    </message>
</context>
<context>
    <name>ridgeline::RuleDialog</name>
    <message>
        <source>Treat as</source>
        <translation>视为</translation>
    </message>
    <message>
        <source>What the capture says</source>
        <translation>以采集数据为准</translation>
    </message>
    <message>
        <source>Copy Rules</source>
        <translation>复制规则</translation>
    </message>
    <message>
        <source>All your rules for this capture, as a file for --op-rules</source>
        <translation>此采集的全部规则，可存为 --op-rules 的文件</translation>
    </message>
    <message>
        <source>All ops named</source>
        <translation>所有同名算子</translation>
    </message>
    <message>
        <source>Put in scope</source>
        <translation>归入作用域</translation>
    </message>
    <message>
        <source>What your rules file says</source>
        <translation>以规则文件为准</translation>
    </message>
</context>
<context>
    <name>ridgeline::RunsPage</name>
    <message>
        <source>Chart</source>
        <translation>图表</translation>
    </message>
    <message>
        <source>Step time</source>
        <translation>单步耗时</translation>
    </message>
    <message>
        <source>FLOP utilisation</source>
        <translation>算力利用率</translation>
    </message>
    <message>
        <source>Memory bandwidth</source>
        <translation>内存带宽</translation>
    </message>
    <message>
        <source>Peak memory</source>
        <translation>内存峰值</translation>
    </message>
    <message>
        <source>Open them as the hosts of one run</source>
        <translation>作为同一次运行的多台主机打开</translation>
    </message>
    <message>
        <source>Select one run to open it, or two to compare them.</source>
        <translation>选择一次运行以打开，或选择两次以比较。</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Compare</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>Too few of these runs have whole steps to look for a change.</source>
        <translation>具有完整步的运行太少，无法查找变化。</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>执行次数</translation>
    </message>
</context>
<context>
    <name>ridgeline::ScopesPage</name>
    <message>
        <source>Scope</source>
        <translation>作用域</translation>
    </message>
    <message>
        <source>Source file</source>
        <translation>源文件</translation>
    </message>
    <message>
        <source>Layer tree</source>
        <translation>层级树</translation>
    </message>
</context>
<context>
    <name>ridgeline::SelectionBar</name>
    <message>
        <source>Devices</source>
        <translation>设备</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>步</translation>
    </message>
    <message>
        <source>Phase</source>
        <translation>阶段</translation>
    </message>
    <message>
        <source>All devices</source>
        <translation>所有设备</translation>
    </message>
    <message>
        <source>All steps</source>
        <translation>所有步</translation>
    </message>
    <message>
        <source>Step %1</source>
        <translation>步 %1</translation>
    </message>
    <message>
        <source>Forward</source>
        <translation>前向</translation>
    </message>
    <message>
        <source>Backward</source>
        <translation>反向</translation>
    </message>
    <message>
        <source>Remat</source>
        <translation>重计算</translation>
    </message>
    <message>
        <source>All phases</source>
        <translation>所有阶段</translation>
    </message>
    <message>
        <source>Range</source>
        <translation>范围</translation>
    </message>
    <message>
        <source>Stage</source>
        <translation>服务阶段</translation>
    </message>
    <message>
        <source>Prefill</source>
        <translation>预填充</translation>
    </message>
    <message>
        <source>Decode</source>
        <translation>解码</translation>
    </message>
    <message>
        <source>Mixed</source>
        <translation>混合</translation>
    </message>
    <message>
        <source>All stages</source>
        <translation>所有服务阶段</translation>
    </message>
    <message>
        <source>Times and counts are means per whole step and device</source>
        <translation>时间和次数是每个完整步、每个设备的平均值</translation>
    </message>
    <message>
        <source>Times and counts are totals over all selected time and devices</source>
        <translation>时间和次数是全部所选时间和设备的总计</translation>
    </message>
    <message>
        <source>Per step</source>
        <translation>每步</translation>
    </message>
    <message>
        <source>Total</source>
        <translation>总计</translation>
    </message>
</context>
<context>
    <name>ridgeline::SourcePane</name>
    <message>
        <source>Source</source>
        <translation>源码</translation>
    </message>
    <message>
        <source>Source folder…</source>
        <translation>源码文件夹…</translation>
    </message>
    <message>
        <source>The folder with the job&apos;s source</source>
        <translation>存放作业源码的文件夹</translation>
    </message>
    <message>
        <source>Choose the folder with the job&apos;s source to see this line.</source>
        <translation>选择存放作业源码的文件夹即可查看此行。</translation>
    </message>
    <message>
        <source>No source line is known for this.</source>
        <translation>没有已知的源码行。</translation>
    </message>
</context>
<context>
    <name>ridgeline::SqlPage</name>
    <message>
        <source>Statement</source>
        <translation>语句</translation>
    </message>
    <message>
        <source>Tables and columns</source>
        <translation>表和列</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>The statement could not be run</source>
        <translation>无法运行该语句</translation>
    </message>
    <message>
        <source>Working…</source>
        <translation>正在处理…</translation>
    </message>
    <message>
        <source>No rows</source>
        <translation>没有结果行</translation>
    </message>
    <message>
        <source>Rows: %1</source>
        <translation>行数：%1</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>The statement&apos;s answer</source>
        <translation>语句的结果</translation>
    </message>
    <message>
        <source>Ctrl+Enter runs the statement on the selection, in totals. A double click on a row with an id shows that event on the timeline.</source>
        <translation>按 Ctrl+Enter 在所选范围上运行语句，结果为总计。双击带 id 的行可在时间线上显示该事件。</translation>
    </message>
</context>
<context>
    <name>ridgeline::StartPage</name>
    <message>
        <source>Ridgeline</source>
        <translation>Ridgeline</translation>
    </message>
    <message>
        <source>See where the time goes in a TPU, GPU or CPU profile.</source>
        <translation>看清 TPU、GPU 或 CPU 性能数据中的时间去向。</translation>
    </message>
    <message>
        <source>Recent</source>
        <translation>最近打开</translation>
    </message>
    <message>
        <source>How to capture</source>
        <translation>如何采集</translation>
    </message>
    <message>
        <source>Open File…</source>
        <translation>打开文件…</translation>
    </message>
    <message>
        <source>Open Folder…</source>
        <translation>打开文件夹…</translation>
    </message>
    <message>
        <source>Try the Sample</source>
        <translation>试用示例</translation>
    </message>
    <message>
        <source>Try a Comparison</source>
        <translation>试用对比</translation>
    </message>
    <message>
        <source>Drop a capture here, or two to compare them</source>
        <translation>把采集数据拖到这里，拖入两个则进行对比</translation>
    </message>
    <message>
        <source>Captures that you open are listed here.</source>
        <translation>打开过的采集数据会列在这里。</translation>
    </message>
    <message>
        <source>Then open the logs folder.</source>
        <translation>然后打开 logs 文件夹。</translation>
    </message>
    <message>
        <source>From JAX, TensorFlow, PyTorch, Nsight, rocprof, Ascend or Perfetto: a file, a folder or an archive</source>
        <translation>来自 JAX、TensorFlow、PyTorch、Nsight、rocprof、昇腾或 Perfetto：文件、文件夹或压缩包</translation>
    </message>
</context>
<context>
    <name>ridgeline::StatusStrip</name>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Reload</source>
        <translation>重新加载</translation>
    </message>
    <message>
        <source>Loading progress</source>
        <translation>加载进度</translation>
    </message>
    <message>
        <source>And %1 more.</source>
        <translation>另有 %1 条。</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
</context>
<context>
    <name>ridgeline::StepChart</name>
    <message>
        <source>Budget per step</source>
        <translation>每步的时间构成</translation>
    </message>
    <message>
        <source>Slowest device</source>
        <translation>最慢的设备</translation>
    </message>
    <message>
        <source>Duration</source>
        <translation>时长</translation>
    </message>
    <message>
        <source>Step %1, cut short by the capture</source>
        <translation>步 %1，被采集截断</translation>
    </message>
    <message>
        <source>Step %1</source>
        <translation>步 %1</translation>
    </message>
    <message>
        <source>Dashes: median  ·  ▼ outlier  ·  Pale: partial</source>
        <translation>虚线：中位数  ·  ▼ 离群  ·  浅色：不完整</translation>
    </message>
</context>
<context>
    <name>ridgeline::StepsPage</name>
    <message>
        <source>Chart</source>
        <translation>图表</translation>
    </message>
    <message>
        <source>Heat map: duration</source>
        <translation>热力图：时长</translation>
    </message>
    <message>
        <source>Heat map: compute</source>
        <translation>热力图：计算</translation>
    </message>
    <message>
        <source>Heat map: communication</source>
        <translation>热力图：通信</translation>
    </message>
    <message>
        <source>Heat map: idle</source>
        <translation>热力图：空闲</translation>
    </message>
    <message>
        <source>Heat map: overlap</source>
        <translation>热力图：重叠率</translation>
    </message>
    <message>
        <source>Heat map: waiting</source>
        <translation>热力图：等待</translation>
    </message>
    <message>
        <source>Heat map: kept others waiting</source>
        <translation>热力图：使他方等待</translation>
    </message>
    <message>
        <source>Steps by device</source>
        <translation>各设备的步</translation>
    </message>
    <message>
        <source>Bars: time by kind</source>
        <translation>条形图：按种类的时间</translation>
    </message>
</context>
<context>
    <name>ridgeline::StragglersPage</name>
    <message>
        <source>Waiting by device</source>
        <translation>各设备的等待</translation>
    </message>
    <message>
        <source>causes most of the waiting</source>
        <translation>造成了大部分等待</translation>
    </message>
    <message>
        <source>no device stands out</source>
        <translation>没有突出的设备</translation>
    </message>
    <message>
        <source>for the last device to begin</source>
        <translation>等待最后一个设备开始</translation>
    </message>
    <message>
        <source>waiting for another stage</source>
        <translation>等待另一阶段</translation>
    </message>
    <message>
        <source>partly for late profilers</source>
        <translation>部分是在等较晚启动的分析器</translation>
    </message>
    <message>
        <source>after the last one began</source>
        <translation>最后一个设备开始之后</translation>
    </message>
    <message>
        <source>of the waiting</source>
        <translation>属于等待时间</translation>
    </message>
</context>
<context>
    <name>ridgeline::TablePage</name>
    <message>
        <source>By %1</source>
        <translation>按%1</translation>
    </message>
    <message>
        <source>Mesh</source>
        <translation>网格</translation>
    </message>
    <message>
        <source>Mesh: data=2,model=4</source>
        <translation>网格：data=2,model=4</translation>
    </message>
    <message>
        <source>The names and sizes of the mesh&apos;s axes, in order. Few captures have the names.</source>
        <translation>网格各轴的名称和大小，按顺序。很少有采集带有这些名称。</translation>
    </message>
    <message>
        <source>Filter counters</source>
        <translation>筛选计数器</translation>
    </message>
</context>
<context>
    <name>ridgeline::TableView</name>
    <message>
        <source>Expand All</source>
        <translation>全部展开</translation>
    </message>
    <message>
        <source>Collapse All</source>
        <translation>全部折叠</translation>
    </message>
    <message>
        <source>Sort By</source>
        <translation>排序依据</translation>
    </message>
</context>
<context>
    <name>ridgeline::TimelineCanvas</name>
    <message>
        <source>Timeline</source>
        <translation>时间线</translation>
    </message>
    <message>
        <source>No lane with events matches the filter.</source>
        <translation>没有含事件的轨道符合筛选条件。</translation>
    </message>
    <message>
        <source>No launched work starts in this view</source>
        <translation>当前视图内没有已下发的任务开始</translation>
    </message>
    <message>
        <source>Zoom in to see the launch arrows</source>
        <translation>放大以查看下发箭头</translation>
    </message>
    <message>
        <source>Bookmark</source>
        <translation>书签</translation>
    </message>
</context>
<context>
    <name>ridgeline::TimelineInput</name>
    <message>
        <source>Select This Time</source>
        <translation>选择这段时间</translation>
    </message>
    <message>
        <source>Unpin Lane</source>
        <translation>取消固定轨道</translation>
    </message>
    <message>
        <source>Pin Lane to Top</source>
        <translation>把轨道固定到顶部</translation>
    </message>
    <message>
        <source>Fold All Groups</source>
        <translation>折叠所有组</translation>
    </message>
    <message>
        <source>Unfold All Groups</source>
        <translation>展开所有组</translation>
    </message>
    <message>
        <source>Unfold Lane</source>
        <translation>展开轨道</translation>
    </message>
    <message>
        <source>Fold Lane</source>
        <translation>折叠轨道</translation>
    </message>
</context>
<context>
    <name>ridgeline::TimelinePage</name>
    <message>
        <source>Filter lanes</source>
        <translation>筛选轨道</translation>
    </message>
    <message>
        <source>Indexing the events…</source>
        <translation>正在为事件建立索引…</translation>
    </message>
    <message>
        <source>This capture has no timeline</source>
        <translation>此采集数据没有时间线</translation>
    </message>
    <message>
        <source>Drag to Select</source>
        <translation>拖动以选择</translation>
    </message>
    <message>
        <source>Drag to Pan</source>
        <translation>拖动以平移</translation>
    </message>
    <message>
        <source>Drag to Zoom</source>
        <translation>拖动以缩放</translation>
    </message>
    <message>
        <source>Drag to Measure</source>
        <translation>拖动以测量</translation>
    </message>
    <message>
        <source>Zoom In</source>
        <translation>放大</translation>
    </message>
    <message>
        <source>Zoom Out</source>
        <translation>缩小</translation>
    </message>
    <message>
        <source>Whole Capture</source>
        <translation>整个采集数据</translation>
    </message>
    <message>
        <source>All Launch Arrows</source>
        <translation>所有下发箭头</translation>
    </message>
    <message>
        <source>Follow the Launch Arrow</source>
        <translation>沿下发箭头跳转</translation>
    </message>
    <message>
        <source>Fit Selection</source>
        <translation>缩放到所选内容</translation>
    </message>
    <message>
        <source>Mark Selection</source>
        <translation>标记所选内容</translation>
    </message>
    <message>
        <source>Previous Event</source>
        <translation>上一个事件</translation>
    </message>
    <message>
        <source>Next Event</source>
        <translation>下一个事件</translation>
    </message>
    <message>
        <source>Next Match</source>
        <translation>下一个匹配项</translation>
    </message>
    <message>
        <source>Previous Match</source>
        <translation>上一个匹配项</translation>
    </message>
    <message>
        <source>Event in the Lane Above</source>
        <translation>上一条轨道中的事件</translation>
    </message>
    <message>
        <source>Event in the Lane Below</source>
        <translation>下一条轨道中的事件</translation>
    </message>
    <message>
        <source>Critical Path</source>
        <translation>关键路径</translation>
    </message>
    <message>
        <source>Compact</source>
        <translation>紧凑</translation>
    </message>
    <message>
        <source>One row for each device; click a row to unfold it (K)</source>
        <translation>每个设备一行；点击某行可展开 (K)</translation>
    </message>
    <message>
        <source>Add Bookmark…</source>
        <translation>添加书签…</translation>
    </message>
</context>
<context>
    <name>ridgeline::TimelinePair</name>
    <message>
        <source>Timelines: A over B</source>
        <translation>时间线：A 在上，B 在下</translation>
    </message>
    <message>
        <source>Timeline of A</source>
        <translation>A 的时间线</translation>
    </message>
    <message>
        <source>Timeline of B</source>
        <translation>B 的时间线</translation>
    </message>
    <message>
        <source>The step to align at</source>
        <translation>用于对齐的步</translation>
    </message>
    <message>
        <source>Aligned at step </source>
        <translation>对齐于步 </translation>
    </message>
    <message>
        <source>No steps: aligned at the first op</source>
        <translation>没有步：对齐于第一个算子</translation>
    </message>
    <message>
        <source>Drag to pan, Ctrl+wheel to zoom</source>
        <translation>拖动以平移，Ctrl+滚轮缩放</translation>
    </message>
</context>
<context>
    <name>ridgeline::TrendChart</name>
    <message>
        <source>%1, by run</source>
        <translation>%1，按运行</translation>
    </message>
    <message>
        <source>Median step</source>
        <translation>中位步</translation>
    </message>
    <message>
        <source>This figure is not known for any run.</source>
        <translation>所有运行都没有此数据。</translation>
    </message>
</context>
<context>
    <name>ridgeline::UsageChart</name>
    <message>
        <source>Memory in use</source>
        <translation>已用内存</translation>
    </message>
    <message>
        <source>The program&apos;s order, which is not time →</source>
        <translation>程序顺序（并非时间）→</translation>
    </message>
    <message>
        <source>Peak %1</source>
        <translation>峰值 %1</translation>
    </message>
    <message>
        <source>Grey line: reserved</source>
        <translation>灰线：已预留</translation>
    </message>
</context>
<context>
    <name>ridgeline::VerdictCard</name>
    <message>
        <source>Inspect it</source>
        <translation>查看详情</translation>
    </message>
    <message>
        <source>Inspect %1</source>
        <translation>查看 %1</translation>
    </message>
    <message>
        <source>Show the calls of %1</source>
        <translation>显示 %1 的调用</translation>
    </message>
    <message>
        <source>Show the delay on the timeline</source>
        <translation>在时间线上显示这次延迟</translation>
    </message>
    <message>
        <source>What if it were faster?</source>
        <translation>如果它更快呢？</translation>
    </message>
    <message>
        <source>What if %1 were faster?</source>
        <translation>如果 %1 更快会怎样？</translation>
    </message>
    <message>
        <source>Inspect %1, which has the most to gain</source>
        <translation>查看收益最大的 %1</translation>
    </message>
    <message>
        <source>Show it among the steps</source>
        <translation>在各步中显示</translation>
    </message>
</context>
<context>
    <name>ridgeline::WaterfallChart</name>
    <message>
        <source>From A to B</source>
        <translation>从 A 到 B</translation>
    </message>
    <message>
        <source>Slower</source>
        <translation>变慢</translation>
    </message>
    <message>
        <source>Faster</source>
        <translation>变快</translation>
    </message>
    <message>
        <source>Pale: within noise</source>
        <translation>浅色：在噪声范围内</translation>
    </message>
</context>
<context>
    <name>ridgeline::WhatIfPage</name>
    <message>
        <source>from %1 to %2</source>
        <translation>%1 到 %2</translation>
    </message>
    <message>
        <source>The bottleneck would then be %1</source>
        <translation>之后的瓶颈将是%1</translation>
    </message>
    <message>
        <source>The bottleneck is %1</source>
        <translation>瓶颈是%1</translation>
    </message>
    <message>
        <source>step %1 on %2; the wheel zooms</source>
        <translation>%2 上的步 %1；滚轮可缩放</translation>
    </message>
    <message>
        <source>%1; the wheel zooms</source>
        <translation>%1；滚轮可缩放</translation>
    </message>
    <message>
        <source>Measured and predicted</source>
        <translation>实测与预测</translation>
    </message>
    <message>
        <source>Predicted steps</source>
        <translation>预测的各步</translation>
    </message>
    <message>
        <source>as measured</source>
        <translation>实测</translation>
    </message>
</context>
<context>
    <name>ridgeline::Workspace</name>
    <message>
        <source>Comparison</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>What changed from A to B</source>
        <translation>从 A 到 B 有哪些变化</translation>
    </message>
    <message>
        <source>Swap A and B</source>
        <translation>交换 A 和 B</translation>
    </message>
    <message>
        <source>All views of this run, and the steps and devices to compare</source>
        <translation>此运行记录的所有视图，以及要对比的步和设备</translation>
    </message>
    <message>
        <source>Close A</source>
        <translation>关闭 A</translation>
    </message>
    <message>
        <source>Close B</source>
        <translation>关闭 B</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Next Tab</source>
        <translation>下一个标签页</translation>
    </message>
    <message>
        <source>Previous Tab</source>
        <translation>上一个标签页</translation>
    </message>
    <message>
        <source>Only one run is open. Click to choose a second, or drop it on the window.</source>
        <translation>只打开了一次运行。点击以选择第二个，或把它拖到窗口上。</translation>
    </message>
</context>
</TS>
