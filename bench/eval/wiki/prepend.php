<?php
define('DOKU_CONF', __DIR__ . '/');
